"""The whole job, with vLLM in a Ray actor, behind `vllm serve`, and behind `vllm run-batch`."""

import contextlib
import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import psutil
import pytest

from memcomp import MemoryCompiler
from memcomp.llm.chat import ModelFailure
from memcomp.llm.vllm_engine import prepare_environment
from tests.fake_models import diary
from tests.sample_runs import table, texts, write_archive
from tests.servers import free_ports, running, wait_for

pytestmark = [pytest.mark.vllm, pytest.mark.timeout(900)]

VLLM = str(Path(sys.executable).with_name("vllm"))
ENGINE_FLAGS = [
    *("--dtype", "float32", "--enforce-eager", "--max-model-len", "2048"),
    *("--structured-outputs-config", '{"backend": "xgrammar", "disable_any_whitespace": true}'),
]
BUDGET = 120


@pytest.fixture
def archive(tmp_path):
    records = [diary("a", "Ada"), diary("b", "Ben")]
    for record in records:
        del record["messages"][8:]
    return write_archive(tmp_path / "chats.jsonl", records)


def compress(archive, out, *flags, exit_code=0):
    command = [sys.executable, "-m", "memcomp", "compress", archive, "--out", out]
    command += ["--budget", BUDGET, "--max-fallback-rate", 1, "--attempts", 2, *flags]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (exit_code, ""), done.stderr
    return json.loads((out / "summary.json").read_text())["metrics"] if not exit_code else None


def check_results(out, metrics, tokenizer):
    memories = texts(out)
    assert sorted(table(out, "memories")["conversation_id"]) == ["a", "b"]
    assert all("Pixel" in text and tokenizer.count(text) <= BUDGET for text in memories.values())
    assert metrics["model_windows"] == 2 <= metrics["model_calls"]
    assert metrics["model_prompt_tokens"] > metrics["model_output_tokens"] > 0
    # The schema held, and every reply was the model's.
    assert not {"model_faults_invalid", "model_faults_failed"} & set(metrics)


def engine_processes():
    found = set()
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            ours = process.environ().get("MEMCOMP_MODEL_CACHE") == os.environ["MEMCOMP_MODEL_CACHE"]
            if ours and "VLLM" in process.name():
                found.add(process)
    return found


def test_the_job_with_an_engine_in_a_ray_actor(archive, tmp_path, model, tokenizer):
    metrics = compress(archive, tmp_path / "out", "--model", model)
    check_results(tmp_path / "out", metrics, tokenizer)
    wait_for(lambda: not engine_processes(), "the engine to end with the job", timeout_s=30)

    again = compress(archive, tmp_path / "again", "--model", model)
    assert (again["model_calls"], again["model_cached_calls"]) == (0, metrics["model_calls"])
    assert texts(tmp_path / "again") == texts(tmp_path / "out")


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


def test_the_job_and_the_library_against_vllm_serve(
    archive, tmp_path, model, tokenizer, monkeypatch
):
    prepare_environment()
    (port,) = free_ports(1)
    url = f"http://127.0.0.1:{port}"
    command = [VLLM, "serve", model, "--served-model-name", "tiny", *ENGINE_FLAGS]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    options = {"base_url": f"{url}/v1", "cache": False, "attempts": 1}
    with running(command, env=os.environ | {"VLLM_API_KEY": "the-right-key"}) as server:
        wait_for(lambda: server.poll() or urllib.request.urlopen(f"{url}/health"), "vLLM", 600)
        monkeypatch.setenv("OPENAI_API_KEY", "the-wrong-key")
        with (
            MemoryCompiler(model_name="tiny", model_options=options) as compiler,
            pytest.raises(ModelFailure, match="refused the key"),
        ):
            compiler.compress(diary())

        monkeypatch.setenv("OPENAI_API_KEY", "the-right-key")
        metrics = compress(archive, tmp_path / "out", "--model", "tiny", "--base-url", f"{url}/v1")
    check_results(tmp_path / "out", metrics, tokenizer)
    settings = json.loads((tmp_path / "out" / "summary.json").read_text())["settings"]
    assert settings["model_tokenizer"] == model
    assert settings["model_window_tokens"] < 2048


def test_batch_files_through_vllm_run_batch(archive, tmp_path, model, tokenizer):
    prepare_environment()
    flags = ("--model", model, "--batch-dir", tmp_path, "--attempts", 1)
    compress(archive, tmp_path / "out", *flags, exit_code=3)
    files = ["-i", f"{tmp_path}/requests-1.jsonl", "-o", f"{tmp_path}/results-1.jsonl"]
    subprocess.run([VLLM, "run-batch", *files, "--model", model, *ENGINE_FLAGS], check=True)
    check_results(tmp_path / "out", compress(archive, tmp_path / "out", *flags), tokenizer)
