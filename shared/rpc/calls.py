"""Calls that are not jobs: a question with one answer, and a feed that goes on from a cursor.

Like a job's, their messages convert to and from dataclasses by field name.
"""

import dataclasses
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from linkmill.shared.rpc.channel import Server
from linkmill.shared.rpc.messages import from_message, to_fields
from linkmill.shared.rpc.method import Method

Question = TypeVar("Question")
Answer = TypeVar("Answer")

POLL_SECONDS = 1
"""How often a feed that has nothing new looks again."""


@dataclass(frozen=True)
class Call(Method, Generic[Question, Answer]):
    """A unary method. It is served by a function from the question to the answer."""

    question: type[Question]
    answer: type[Answer]

    def ask(self, server: Server | str, question: Question) -> Answer:
        with self.calling(server) as method:
            return from_message(method(self.request(**to_fields(question))), self.answer)


@dataclass(frozen=True)
class Feed(Method, Generic[Question, Answer]):
    """A method that streams its responses. The question has the fields `cursor` and `follow`, and each answer has
    a `cursor`, from which a later call goes on. With `follow`, the stream waits for more instead of ending.

    It is served by a function from the question to the next few answers after its cursor, or none.
    """

    question: type[Question]
    answer: type[Answer]

    def ask(self, server: Server | str, question: Question) -> Iterator[Answer]:
        with self.calling(server) as method:
            for response in method(self.request(**to_fields(question))):
                yield from_message(response, self.answer)


def follow(next_answers: Callable[[Question], Sequence[Answer]], question: Question) -> Iterator[Answer]:
    """A feed's answers, in this process."""
    while True:
        answers = next_answers(question)
        yield from answers
        if (following := question_after(question, answers)) is None:
            return
        question = following
        time.sleep(0 if answers else POLL_SECONDS)


def question_after(question: Any, answers: Sequence[Any]) -> Any:
    """What to ask a feed next, or None at its end."""
    if answers:
        return dataclasses.replace(question, cursor=answers[-1].cursor)
    return question if question.follow else None
