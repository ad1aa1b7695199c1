# Every target sets up what it needs. Only make and Python 3.11 or later are assumed.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
IN_PARALLEL := --numprocesses 2 --dist loadfile
# Tests start hundreds of processes, each of which would else compile memcomp anew.
PYTEST := $(BIN)/python -m compileall -q memcomp && $(BIN)/python -m pytest
# uv is quick but does not read pip's settings, so it is told of pip's mirror, if there is one.
USE_MIRROR := index="$${PIP_INDEX_URL:-$$($(BIN)/python -m pip config get global.index-url 2>/dev/null)}"; \
	if [ -n "$$index" ]; then export UV_DEFAULT_INDEX="$${UV_DEFAULT_INDEX:-$$index}"; fi;

.PHONY: demo test test-slow test-vllm test-cluster test-install lint format ui cluster-up \
	cluster-down submit bench lock install
.DEFAULT_GOAL := demo

demo: $(READY)  ## run the Ray job on the sample archive, and show one before and after
	$(BIN)/python jobs/demo.py

test: $(READY)  ## make test ARGS="-m 'not ray and not vllm'" passes arguments to pytest
	$(PYTEST) $(IN_PARALLEL) $(ARGS)

test-slow: $(READY)  ## run each job on Ray, and kill, interrupt and trace it
	$(PYTEST) $(IN_PARALLEL) -m slow $(ARGS)

# xdist would begin with the files that have most tests, and leave the longest test to run alone.
test-vllm: $(READY)  ## run the job against real vLLM on the CPU, in an environment of its own
	bash tests/vllm/run.sh $(IN_PARALLEL) --no-loadscope-reorder $(ARGS)

test-cluster: $(READY)  ## submit jobs to three nodes, with MLflow and S3 servers, and kill a node
	unset PYTHONDONTWRITEBYTECODE; $(PYTEST) tests/cluster/integration $(ARGS)

test-install: $(READY)  ## install the wheel elsewhere, without the lock, and run its commands
	@$(USE_MIRROR) $(BIN)/python -m pytest tests/install/fresh $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

format: $(READY)
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

ui: $(READY)  ## browse the MLflow runs
	$(BIN)/memcomp ui

cluster-up: $(READY)  ## a Ray head and two workers on this machine
	$(BIN)/memcomp cluster up $(ARGS)

cluster-down: $(READY)
	$(BIN)/memcomp cluster down $(ARGS)

submit: ARGS ?= compress jobs/sample_archive.jsonl --out runs/submitted --overwrite
submit: $(READY)  ## make submit ARGS="consolidate s3://logs/ --store s3://memory"
	$(BIN)/memcomp submit $(ARGS)

bench: $(READY)  ## make bench ARGS="--quick floor" measures less; see docs/speed.md
	$(BIN)/python jobs/benchmarks/speed.py $(ARGS)

lock: $(BIN)/uv  ## make lock ARGS=--upgrade also moves the pins that still fit
	$(BIN)/uv pip compile pyproject.toml --all-extras --python-version 3.11 \
		--python-platform linux --no-header --no-annotate --quiet -o requirements.lock $(ARGS)

install: $(READY)

$(READY): pyproject.toml requirements.lock | $(BIN)/uv
	@echo "Installing memcomp and its locked dependencies into .venv"
	@$(USE_MIRROR) $(BIN)/uv pip install --quiet --system-certs --compile-bytecode \
		--python $(BIN)/python --constraints requirements.lock --editable ".[dev]"
	@touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "memcomp needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check "uv>=0.13,<1"
