import pytest

from memcomp.dataflow.stages import InProcessRunner
from memcomp.options import CompileOptions
from memcomp.workflows.compress import CompressJob, compress


@pytest.fixture
def run_job(tmp_path, tokenizer):
    """Runs the whole job in this process, into `tmp_path / "out"` unless told otherwise."""

    def run(*archives, budget=200, runner=None, **fields):
        defaults = {
            "out": str(tmp_path / "out"),
            "tokenizer": tokenizer.name,
            "compile": CompileOptions(budget),
        }
        job = CompressJob([str(archive) for archive in archives], **defaults | fields)
        return compress(job, runner or InProcessRunner())

    return run
