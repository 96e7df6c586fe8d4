PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
STUBS ?= protos

.PHONY: demo test lint stubs

demo: $(VENV)/.installed
	$(BIN)/linkmill demo

test: $(VENV)/.installed-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=tests/typing $(BIN)/lint-imports --no-cache
	$(BIN)/buf lint protos
	@fresh=$$(mktemp -d) && $(MAKE) -s stubs STUBS=$$fresh \
	  && diff -r -x '*.proto' -x buf.yaml -x __init__.py -x py.typed -x __pycache__ $$fresh protos \
	  && rm -r $$fresh || { echo "The gRPC stubs are out of date: run make stubs."; exit 1; }

stubs: $(VENV)/.installed-lint
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m grpc_tools.protoc -Iprotos \
	  --python_out=$(STUBS) --grpc_python_out=$(STUBS) --mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet:$(STUBS) \
	  protos/linkmill/v1/*.proto

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[$*]'
	@touch $@
