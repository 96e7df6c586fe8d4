"""Serves a service's jobs, calls and feeds with plain functions, each call on a thread."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing
from functools import partial
from typing import Any

import grpc

from linkmill.shared.rpc.calls import POLL_SECONDS, Call, Feed, question_after
from linkmill.shared.rpc.job import Job
from linkmill.shared.rpc.job_server import serve_job
from linkmill.shared.rpc.messages import from_message, to_fields
from linkmill.shared.rpc.method import Method
from linkmill.shared.rpc.status import Context, answers_errors

Function = Callable[..., Any]


def add_service(server: grpc.aio.Server, functions: Mapping[Method, Function]) -> str:
    """Serve all the methods of one service, and return its full name.

    A job's function takes its settings, its `Uploads` and a monitor. `Call` and `Feed` say what theirs take.
    """
    (service,) = {method.method.containing_service for method in functions}
    if unserved := set(service.methods) - {method.method for method in functions}:
        raise ValueError(f"no function serves {sorted(method.name for method in unserved)}")
    handlers = {method.method.name: _handler(method, function) for method, function in functions.items()}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service.full_name, handlers)])
    return str(service.full_name)


def _handler(method: Method, function: Function) -> "grpc.RpcMethodHandler[Any, Any]":
    coding = method.request.FromString, method.response.SerializeToString
    if isinstance(method, Job):
        return grpc.stream_stream_rpc_method_handler(partial(_run_job, (method, function)), *coding)
    if isinstance(method, Feed):
        return grpc.unary_stream_rpc_method_handler(partial(_feed, (method, function)), *coding)
    return grpc.unary_unary_rpc_method_handler(partial(_answer, (method, function)), *coding)


@answers_errors
async def _run_job(served: tuple[Job[Any, Any, Any], Function], requests: Any, _: Context) -> AsyncIterator[Any]:
    job, function = served
    async with aclosing(serve_job(job, requests, function)) as responses:
        async for response in responses:
            yield response


@answers_errors
async def _answer(served: tuple[Call[Any, Any], Function], request: Any, _: Context) -> Any:
    call, function = served
    return call.response(**to_fields(await asyncio.to_thread(function, from_message(request, call.question))))


@answers_errors
async def _feed(served: tuple[Feed[Any, Any], Function], request: Any, _: Context) -> AsyncIterator[Any]:
    feed, function = served
    question = from_message(request, feed.question)
    while question is not None:
        answers = await asyncio.to_thread(function, question)
        for answer in answers:
            yield feed.response(**to_fields(answer))
        question = question_after(question, answers)
        if question is not None and not answers:
            await asyncio.sleep(POLL_SECONDS)
