"""Seeded properties: no input crashes a reader, the totals add up, and layout changes nothing."""

import csv
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memcomp.archives.assemble import assemble
from memcomp.archives.files.json_values import read_stream
from memcomp.archives.options import ReadOptions
from memcomp.archives.plain import to_plain
from memcomp.archives.plan import plan_shards
from memcomp.archives.read import read_shard
from memcomp.archives.records import (
    STAGES,
    Dropped,
    Note,
    bucket_of,
    decode_record,
    encode_record,
)
from tests.archives.reading import FIXTURES, collect, read, write
from tests.archives.test_containers import PACKERS

OPTIONS = ReadOptions()
FILES = sorted(path for path in FIXTURES.rglob("*.*") if path.suffix != ".html")
seeded = settings(
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


def load_records(path):
    text = path.read_text("utf-8")
    return json.loads(text) if path.suffix == ".json" else list(map(json.loads, text.splitlines()))


def list_slots(value):
    """Every (container, key) in a JSON value."""
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    return [slot for key in keys for slot in ((value, key), *list_slots(value[key]))]


JSON_FILES = [path for path in FILES if ".json" in path.suffix and path.name != "user.json"]
KEYS = sorted(
    {k for path in JSON_FILES for _, k in list_slots(load_records(path)) if isinstance(k, str)}
)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
values = st.recursive(
    scalars | st.sampled_from([*KEYS, "\ud83d", "[{", "01/02/2026"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=6,
)


def read_as_a_job(path, shard_bytes=1 << 20, buckets=1):
    """Through shards, serialised records and buckets. Checks that no record goes missing."""
    shards = plan_shards([str(path)], OPTIONS, shard_bytes=shard_bytes)
    records = [record for shard in shards for record in read_shard(shard, OPTIONS)]
    total = sum(record.records for record in records)
    for stage in range(STAGES):
        bucketed = [[] for _ in range(buckets)]
        waiting = []
        for record in map(decode_record, map(encode_record, reversed(records))):
            if isinstance(record, Dropped | Note) or record.stage > stage:
                waiting.append(record)
            else:
                bucketed[bucket_of(record.key, buckets)].append(record)
        records = waiting + [out for bucket in bucketed for out in assemble(bucket, OPTIONS)]
    result = collect(sorted(records, key=lambda record: record.origin.order))
    assert result.totals.records == total
    assert len(set(result.ids)) == len(result.ids)
    json.dumps(list(map(to_plain, result.conversations)), ensure_ascii=False).encode()
    return result


@pytest.mark.parametrize("path", JSON_FILES, ids=lambda path: str(path.relative_to(FIXTURES)))
@seeded
@given(data=st.data())
def test_any_value_in_any_field(path, data, tmp_path):
    records = load_records(path)
    for _ in range(data.draw(st.integers(1, 4))):
        slots = list_slots(records) or [([None], 0)]
        container, key = slots[data.draw(st.integers(0, len(slots) - 1))]
        if data.draw(st.integers(0, 3)):
            container[key] = data.draw(values)
        else:
            del container[key]
    result = read_as_a_job(write(tmp_path / "a.jsonl", [*records, {}]))
    assert result.totals.records > 0


@settings(seeded, max_examples=400)
@given(data=st.data())
def test_any_damage_to_the_bytes(data, tmp_path):
    path = data.draw(st.sampled_from(FILES))
    content = path.read_bytes()
    if path.name == "wildchat.jsonl":
        pq.write_table(pa.Table.from_pylist(load_records(path)), buffer := io.BytesIO())
        content = buffer.getvalue()
    content = data.draw(st.sampled_from([bytes] * 8 + list(PACKERS.values())))(content)
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(1, len(content)))
        end = start + data.draw(st.sampled_from([0, 1, 2, 30, len(content)]))
        content = content[:start] + data.draw(st.binary(max_size=3)) + content[end:]
    read_as_a_job(write(tmp_path / f"a{path.suffix}", content))


@seeded
@given(shard_bytes=st.integers(1, 3000), buckets=st.integers(1, 9))
def test_shards_and_buckets_change_nothing(shard_bytes, buckets):
    job, local = read_as_a_job(FIXTURES, shard_bytes, buckets), read(FIXTURES)
    assert job.wholes == local.wholes
    assert job.totals.reasons == local.totals.reasons


@settings(seeded, max_examples=200)
@given(
    items=st.lists(st.dictionaries(st.text(max_size=3), st.text() | st.lists(st.integers()))),
    indent=st.sampled_from([None, 0, 2]),
    size=st.integers(1, 9),
)
def test_an_array_streams_alike_in_blocks_of_any_size(items, indent, size):
    items = [{"padding": "x" * 4090}, *items]
    text = json.dumps(items, indent=indent)
    blocks = (text[start : start + size] for start in range(0, len(text), size))
    assert [item.value for item in read_stream(blocks)] == items


texts = st.text(
    st.characters(codec="ascii", min_codepoint=32) | st.sampled_from("\n\té猫"), min_size=1
)


@settings(seeded, max_examples=100)
@given(
    conversations=st.lists(
        st.lists(texts.filter(str.strip), min_size=1, max_size=4), min_size=1, max_size=4
    ),
    delimiter=st.sampled_from(",;\t|"),
    random=st.randoms(use_true_random=False),
)
def test_rows_in_any_order_and_any_files(conversations, delimiter, random, tmp_path):
    rows = [
        (c, n, "user", text) for c, said in enumerate(conversations) for n, text in enumerate(said)
    ]
    rows += random.sample(rows, len(rows) // 2)  # delivered again
    random.shuffle(rows)
    for index in range(2):
        buffer = io.StringIO()
        header = ("chat_id", "seq", "role", "text")
        csv.writer(buffer, delimiter=delimiter).writerows([header, *rows[index::2]])
        write(tmp_path / f"{index}.csv.gz", gzip.compress(buffer.getvalue().encode()))
    result = read(tmp_path)
    assert [
        texts for _, texts in sorted(zip(result.ids, result.texts, strict=True))
    ] == conversations
    assert result.totals.records == len(rows)


@settings(seeded, max_examples=100)
@given(prompts=st.lists(st.sampled_from("ab"), min_size=2, max_size=8), data=st.data())
def test_calls_with_any_windows_give_each_turn_once(prompts, data, tmp_path):
    history, calls = [], []
    for index, prompt in enumerate(prompts):
        history.append({"role": "user", "content": prompt})
        window = history[-data.draw(st.integers(min(2, len(history)), len(history))) :]
        ids = {"trace_id": index, "session_id": "s", "start_time": 1773480600 + index}
        calls.append(ids | {"input": window, "output": f"Reply {index}"})
        history.append({"role": "assistant", "content": f"Reply {index}"})
    path = write(tmp_path / "a.jsonl", data.draw(st.permutations(calls)))
    assert read(path).texts == [[message["content"] for message in history]]
