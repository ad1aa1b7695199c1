import asyncio
import json

import pytest

from memcomp.errors import InputError
from memcomp.llm import batch_files
from memcomp.llm.batch_files import BatchFiles
from memcomp.llm.chat import Request
from memcomp.llm.options import ModelOptions
from memcomp.llm.profile import resolve_model
from tests.fake_models import answer_batch

REQUESTS = [Request("rules", word, 9, {"type": "object"}) for word in ("a", "b", "c")]


def echo(_, data):
    return data.upper()


@pytest.fixture
def files(tmp_path):
    return BatchFiles(resolve_model("no-such/model", ModelOptions(batch_dir=tmp_path)))


def replies(files):
    files.load_results()
    return [asyncio.run(files.complete(request)) for request in REQUESTS]


def test_requests_are_in_the_batch_format_and_each_is_written_once(files, tmp_path):
    waiting = files.submit([*REQUESTS, *REQUESTS])
    assert waiting.exit_code == 3
    assert str(tmp_path / "results-1.jsonl") in str(waiting)
    lines = [json.loads(x) for x in (tmp_path / "requests-1.jsonl").read_text().splitlines()]
    assert len({line["custom_id"] for line in lines}) == len(lines) == 3
    assert {(line["method"], line["url"]) for line in lines} == {("POST", "/v1/chat/completions")}
    assert lines[0]["body"]["model"] == "no-such/model"
    assert replies(files) == [None] * 3
    assert str(files.submit(REQUESTS)) == str(waiting)
    assert not (tmp_path / "requests-2.jsonl").exists()


def test_results_are_matched_by_id(files, tmp_path):
    files.submit(REQUESTS)
    answer_batch(tmp_path, 1, echo)
    assert [reply.text for reply in replies(files)] == ["A", "B", "C"]


def test_errors_and_torn_lines_are_failed_replies_until_the_file_is_mended(files, tmp_path):
    files.submit(REQUESTS)
    answer_batch(tmp_path, 1, echo)
    results = tmp_path / "results-1.jsonl"
    c, b, a = results.read_text().splitlines()
    expired = json.loads(b) | {"response": None, "error": {"code": "batch_expired"}}
    results.write_text("\r\n".join([c, json.dumps(expired), a[:40]]), encoding="utf-8-sig")
    assert [reply.finish for reply in replies(files)] == ["failed", "failed", "stop"]
    answer_batch(tmp_path, 1, echo)
    assert [reply.text for reply in replies(files)] == ["A", "B", "C"]


@pytest.mark.parametrize("content", ["", "not json\n", '{"custom_id": "../../other"}\n'])
def test_the_results_of_another_batch_are_refused(files, tmp_path, content):
    files.submit(REQUESTS)
    (tmp_path / "results-1.jsonl").write_text(content)
    with pytest.raises(InputError, match="answers none of the requests"):
        files.load_results()


def test_another_model_does_not_get_these_replies(files, tmp_path):
    files.submit(REQUESTS)
    answer_batch(tmp_path, 1, echo)
    other = BatchFiles(resolve_model("other", ModelOptions(batch_dir=tmp_path)))
    assert replies(other) == [None] * 3


def test_a_large_round_is_split_into_files_that_an_api_takes(files, tmp_path, monkeypatch):
    monkeypatch.setattr(batch_files, "MAX_FILE_REQUESTS", 2)
    assert "results-2.jsonl" in str(files.submit(REQUESTS))
    answer_batch(tmp_path, 1, echo)
    answer_batch(tmp_path, 2, echo)
    assert [reply.text for reply in replies(files)] == ["A", "B", "C"]
