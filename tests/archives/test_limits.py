import json
import tracemalloc

import pytest

from memcomp.archives import limits
from memcomp.archives.options import ReadOptions
from memcomp.archives.plan import plan_shards
from memcomp.archives.read import read_shard
from memcomp.archives.records import Whole
from tests.archives.reading import chat, read, write


@pytest.mark.parametrize(
    ("limit", "texts"),
    [
        ("MAX_MESSAGE_CHARS", ["x" * 11]),
        ("MAX_CONVERSATION_CHARS", ["x" * 6] * 2),
        ("MAX_MESSAGES", ["x"] * 11),
    ],
)
def test_a_conversation_over_a_limit_is_rejected(limit, texts, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, 10)
    result = read(write(tmp_path / "a.jsonl", [chat("a", *texts), chat("b", "Hi")]))
    assert (result.texts, result.rejects) == ([["Hi"]], [(1, "too_large")])


def test_rows_beyond_what_a_worker_holds_are_rejected_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GROUP_CHARS", 1000)
    text = "chat_id,role,text\n" + "a,user,x\n" * 10 + "b,user,Hi\n"
    result = read(write(tmp_path / "a.csv", text))
    assert (result.texts, result.totals.rejected) == ([["Hi"]], 10)


def peak_while_reading(path):
    [shard] = plan_shards([str(path)], ReadOptions(), shard_bytes=1 << 30)
    tracemalloc.start()
    try:
        kinds = [isinstance(record, Whole) for record in read_shard(shard, ReadOptions())]
        return kinds, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("layout", ["{}\n{}\n", "[{}, {}]"])
def test_an_oversized_record_is_passed_over_without_being_held(layout, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARS", 1 << 20)
    text = layout.format(json.dumps(chat("a", "x]\\" * (10 << 20))), json.dumps(chat("b", "Hi")))
    kinds, peak = peak_while_reading(write(tmp_path / "a.json", text))
    assert kinds == [False, True]
    assert peak < len(text) / 3


@pytest.mark.parametrize("wrap", [lambda items: items, lambda items: {"conversations": items}])
def test_a_huge_one_line_array_is_streamed(wrap, tmp_path):
    text = json.dumps(wrap([chat(str(n), "x" * 50_000) for n in range(1600)]))
    kinds, peak = peak_while_reading(write(tmp_path / "a.json", text))
    assert kinds == [True] * 1600
    assert peak < len(text) / 2


@pytest.mark.parametrize("depth", [900, 200_000])
@pytest.mark.parametrize("layout", ["{}\n{}\n", "[{}, {}]"])
def test_deep_nesting_is_rejected(layout, depth, tmp_path):
    deep = json.dumps(chat("a", "DEEP")).replace(
        '"DEEP"', '[{"parts":' * depth + "1" + "}]" * depth
    )
    result = read(write(tmp_path / "a.json", layout.format(deep, json.dumps(chat("b", "Hi")))))
    assert (result.texts, result.rejects) == ([["Hi"]], [(1, "too_deep")])
