"""vLLM inside a user's script, and behind `vllm run-batch`."""

import subprocess
import sys

import pytest

from memcomp.llm.batch_files import WaitingForBatch
from memcomp.llm.vllm_engine import prepare_environment
from tests.vllm.commands import ENGINE_FLAGS, VLLM
from tests.vllm.diaries import check_memories, check_metrics, compress_diaries

pytestmark = [pytest.mark.vllm, pytest.mark.timeout(900)]


def test_a_script_that_never_closes_its_compiler_prints_only_the_memory_and_ends(model):
    script = (
        "from memcomp import MemoryCompiler\n"
        f"compiler = MemoryCompiler(model_name={model!r}, model_options={{'attempts': 1}})\n"
        "memory = compiler.compress([{'role': 'user', 'content': 'I moved to Lisbon.'}])\n"
        "print(memory.model_counts['calls'], memory.text)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("1 ")
    assert "Lisbon" in done.stdout


def test_batch_files_through_vllm_run_batch(tmp_path, model, tokenizer):
    prepare_environment()
    batches = tmp_path / "batches"
    with pytest.raises(WaitingForBatch):
        compress_diaries(tmp_path, model, batch_dir=batches, attempts=1)
    files = ["-i", batches / "requests-1.jsonl", "-o", batches / "results-1.jsonl"]
    subprocess.run([VLLM, "run-batch", *files, "--model", model, *ENGINE_FLAGS], check=True)
    check_metrics(compress_diaries(tmp_path, model, batch_dir=batches, attempts=1)["metrics"])
    check_memories(tmp_path, tokenizer)
