import os
import subprocess
import sys

import nbclient
import nbformat
import pytest

from memcomp.dataflow.stages import InProcessRunner
from memcomp.options import CompileOptions
from memcomp.workflows.compress import CompressJob, compress
from tests.sample_runs import REPOSITORY, SAMPLE, texts


@pytest.mark.ray
def test_the_demo_shows_a_conversation_and_its_memory(tmp_path, ray_address, tokenizer):
    demo = subprocess.run(
        [sys.executable, REPOSITORY / "jobs/demo.py", tmp_path],
        env={**os.environ, "RAY_ADDRESS": ray_address},
        capture_output=True,
        text=True,
        check=True,
    )
    before, after = demo.stdout.split("After:")
    assert "Hope you're having a good morning" in before
    assert after.split()[2:] == texts(tmp_path)["maya-move"].split()
    assert "peanuts" in after
    for expected in ("conversations  5", "rejects        0", f"{tmp_path}/memories", "MLflow run"):
        assert expected in demo.stderr


def test_the_notebook_reads_a_run(tmp_path, tokenizer, monkeypatch):
    job = CompressJob([str(SAMPLE)], str(tmp_path), tokenizer.name, compile=CompileOptions(60))
    compress(job, InProcessRunner())
    monkeypatch.setenv("MEMCOMP_RUN", str(tmp_path))
    notebook = nbformat.read(REPOSITORY / "notebooks/read_a_run.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert texts(tmp_path)["maya-move"] + "\n" in [output.get("text") for output in outputs]
