"""All that asks a model, against one `vllm serve`. Its model is too small to judge quality by."""

import json
import os
import subprocess
import sys
import urllib.request
from collections import Counter
from contextlib import closing

import polars as pl
import pytest

from memcomp import MemoryCompiler
from memcomp.evaluation.generation import characters, dialogues, diaries, questions
from memcomp.evaluation.generation.authors import ModelAuthor, TemplateAuthor
from memcomp.evaluation.generation.design import Design
from memcomp.evaluation.study.probes import MODEL, pose
from memcomp.llm.chat import ModelFailure
from memcomp.llm.options import ModelOptions
from memcomp.llm.vllm_engine import prepare_environment
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.model_pool import ModelPool
from memcomp.workflows.study_steps import answer
from tests.fake_models import diary
from tests.sample_runs import SAMPLE, texts
from tests.servers import free_ports, running, wait_for
from tests.vllm.commands import ENGINE_FLAGS, VLLM
from tests.vllm.diaries import check_memories, check_metrics, compress_diaries

pytestmark = [pytest.mark.vllm, pytest.mark.timeout(900)]

KEY = "the-right-key"


@pytest.fixture(scope="module")
def server(model):
    prepare_environment()
    (port,) = free_ports(1)
    url = f"http://127.0.0.1:{port}"
    command = [VLLM, "serve", model, "--served-model-name", "tiny", *ENGINE_FLAGS]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    with running(command, env=os.environ | {"VLLM_API_KEY": KEY}) as process:
        wait_for(lambda: process.poll() or urllib.request.urlopen(f"{url}/health"), "vLLM", 600)
        yield f"{url}/v1"


@pytest.fixture(autouse=True)
def _with_the_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def test_a_wrong_key_is_refused(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-wrong-key")
    options = {"base_url": server, "cache": False, "attempts": 1}
    with (
        MemoryCompiler(model_name="tiny", model_options=options) as compiler,
        pytest.raises(ModelFailure, match="refused the key"),
    ):
        compiler.compress(diary())


def test_the_job_fits_the_served_context_and_asks_only_once(server, tmp_path, model, tokenizer):
    summary = compress_diaries(tmp_path, "tiny", base_url=server, attempts=2)
    check_metrics(summary["metrics"])
    check_memories(tmp_path, tokenizer)
    assert summary["settings"]["model_tokenizer"] == model
    assert summary["settings"]["model_window_tokens"] < 2048

    (again := tmp_path / "again").mkdir()
    metrics = compress_diaries(again, "tiny", base_url=server, attempts=2)["metrics"]
    assert metrics["model_calls"] == 0
    assert metrics["model_cached_calls"] == summary["metrics"]["model_calls"]
    assert texts(again / "out") == texts(tmp_path / "out")


def test_every_question_gets_an_answer_and_a_verdict(server, tmp_path):
    command = [sys.executable, "-m", "memcomp", "evaluate", "--dataset", "archive", "--json"]
    command += ["--data", SAMPLE, "--limit", "1", "--budget", "100", "--out", tmp_path / "out"]
    command += ["--questions", SAMPLE.with_name("sample_questions.jsonl")]
    command += ["--reader", "tiny", "--base-url", server]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    assert json.loads(done.stdout)["parameters"]["judge"] == "tiny"
    questions = pl.read_parquet(tmp_path / "out/questions.parquet")
    assert all(questions["response"])
    assert set(questions["reader_failures"]) == {0}


def test_each_stages_schema_holds_and_a_checkpoint_answers(server):
    design, templates = Design(1, 1, 2, facts=(1,)), TemplateAuthor(0)
    # Each stage starts from sound records, since this model's own would not get past the first.
    inventing = characters.task(design, 0, "u")
    (character,) = templates.write([inventing]).records
    entries = templates.write(writing := list(diaries.tasks(design, character))).records
    said = templates.write(talking := list(dialogues.tasks(design, character, entries))).records
    life = questions.Life(design, character, list(zip(entries, said, strict=True)), True)
    asked = templates.write(asking := list(questions.tasks(life))).records[1]
    probes = list(pose(asked, MODEL, 1, design.end, can_decline=True))

    pool = ModelPool(ModelJob("tiny", ModelOptions(base_url=server, attempts=1)))
    with closing(pool.open_client()) as client:
        counts = ModelAuthor(client).write([inventing, writing[1], talking[1], asking[1]]).counts
        assert not answer(client, probes)
    assert counts["calls"] == 4 < counts["output_tokens"]
    assert not counts & Counter(["faults_invalid", "faults_failed", "faults_too_long"]), counts
    assert [bool(probe.response) for probe in probes] == [True, True]
