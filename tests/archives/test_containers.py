import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from memcomp.archives import limits
from tests.archives.reading import FIXTURES, chat, read, write

LINE = json.dumps(chat("a", "Hi")).encode() + b"\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


PACKERS = {
    "gzip": gzip.compress,
    "gzip in two members": lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:]),
    "zstd": zstd,
    "zstd in two frames": lambda data: zstd(data[:9]) + zstd(data[9:]),
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda data: zipped({"logs/a": data}),
    "nested zip": lambda data: zipped({"inner.zip": zipped({"a.gz": gzip.compress(data)})}),
    "tar.gz": lambda data: gzip.compress(tarred({"./a": data})),
    "zip in tar.zst": lambda data: zstd(tarred({"a.zip": zipped({"a": data})})),
}


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("kind", ["jsonl", "csv", "parquet"])
def test_containers_are_known_by_their_bytes(kind, packer, tmp_path):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([chat("a", "Hi")]), buffer)
    data = {"jsonl": LINE, "csv": b"chat_id,role,text\na,user,Hi", "parquet": buffer.getvalue()}
    result = read(write(tmp_path / "upload.bin", PACKERS[packer](data[kind])))
    assert (result.ids, result.texts, result.drops) == ([(None, "a")], [["Hi"]], [])


@pytest.mark.parametrize("packer", PACKERS)
def test_a_file_that_is_cut_short_is_reported(packer, tmp_path):
    packed = PACKERS[packer](b"".join(LINE.replace(b'"a"', b'"%d"' % n) for n in range(3000)))
    result = read(write(tmp_path / "a.bin", packed[: len(packed) // 2]))
    assert "damaged_file" in {reason for _, reason in result.rejects}


def test_what_precedes_the_cut_is_kept(tmp_path):
    packed = gzip.compress(b"".join(LINE.replace(b'"a"', b'"%d"' % n) for n in range(3000)))
    result = read(write(tmp_path / "a.jsonl.gz", packed[: len(packed) // 2]))
    assert result.totals.kept > 1000
    assert result.rejects == [(result.totals.kept + 1, "damaged_file")]


@pytest.mark.parametrize("cut", [1024, 1100, 1540])
def test_a_cut_tar_keeps_its_earlier_members(cut, tmp_path):
    result = read(write(tmp_path / "a.tar", tarred({"a.jsonl": LINE, "b.jsonl": LINE})[:cut]))
    assert (result.totals.kept, result.rejects) == (1, [(0, "damaged_file")])


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_export_reads_the_same_packed_as_unpacked(pack, tmp_path):
    members = {path.name: path.read_bytes() for path in (FIXTURES / "chatgpt").iterdir()}
    packed = read(write(tmp_path / "export.bin", pack(members)))
    assert packed.conversations == read(FIXTURES / "chatgpt").conversations


def test_a_privacy_portal_download_with_a_missing_shard(tmp_path):
    shards = ["conversations-000.json", "conversations-001.json"]
    manifest = json.dumps({"logical_files": {"conversations.json": {"files": shards}}})
    inner = zipped({"export_manifest.json": manifest, shards[0]: LINE, "novel.json": '{"a": 1}'})
    outer = {
        "User Online Activity/Conversations__x-chatgpt-0001.zip": inner,
        "User Online Activity/Files__x-files-0001.zip": zipped({"diary.txt": "Dear diary"}),
        "Contact Info/contact.csv": "email,phone\na@example.org,1",
    }
    result = read(write(tmp_path / "portal.zip", zipped(outer)))
    assert (result.texts, result.rejects) == ([["Hi"]], [(0, "missing_file")])
    assert shards[1] in result.drops[0].detail


def test_a_coding_agents_folder_gives_only_sessions(tmp_path):
    project = tmp_path / ".claude" / "projects" / "app"
    session = (FIXTURES / "claude_code.jsonl").read_bytes()
    write(project / "0b9f3c1e-0000-4000-8000-000000000001.jsonl", session)
    write(project / "x" / "subagents" / "agent-1.jsonl", LINE)
    write(project / "x" / "tool-results" / "out.txt", "Output")
    write(project / "memory" / "MEMORY.md", "Recalled")
    write(project / "sessions-index.json", '{"entries": 1}')
    write(tmp_path / ".claude" / "history.jsonl", [{"display": "Hi", "sessionId": "s"}])
    result = read(tmp_path)
    assert (result.ids, result.rejects) == ([(None, "s-1")], [])


def test_other_files_in_a_folder_are_ignored_but_not_when_named(tmp_path):
    write(tmp_path / "history.jsonl", LINE)
    others = {"a.png": b"\x89PNG\r\n\x1a\n" + bytes(64), "a.py": b"x = 1", "README.md": b"About"}
    for name, data in (others | {"._a.jsonl": b"\0\5\26\7", "_SUCCESS": b""}).items():
        write(tmp_path / name, data)
    totals = read(tmp_path).totals
    assert (totals.kept, totals.records, len(totals.notes["ignored_file"])) == (1, 1, 5)
    assert read(tmp_path / "a.png").rejects == [(0, "unsupported_file")]


def test_a_workbook_says_what_to_do(tmp_path):
    path = write(tmp_path / "a.xlsx", zipped({"[Content_Types].xml": "<Types/>"}))
    assert "save it as CSV" in read(path).drops[0].detail


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_member_names_never_become_paths(pack, tmp_path, monkeypatch):
    work = write(tmp_path / "in" / "a.bin", pack({"../a.jsonl": LINE, f"{tmp_path}/b": LINE}))
    monkeypatch.chdir(work.parent)
    assert read(work).totals.kept == 1
    assert sorted(tmp_path.rglob("*")) == [work.parent, work]


def test_containers_nest_only_so_deep(tmp_path):
    data = LINE
    for _ in range(limits.MAX_CONTAINER_DEPTH + 1):
        data = zipped({"a.zip": data})
    assert read(write(tmp_path / "a.zip", data)).rejects == [(0, "too_deep")]


def test_expansion_is_limited_over_all_members_together(tmp_path):
    member = zstd(LINE + b" " * (50 << 20) + b"\n")
    path = write(tmp_path / "a.tar", tarred({f"{n}.jsonl": member for n in range(3)}))
    assert read(path).rejects == [(0, "expansion_limit")]
    assert read(path, max_expansion=100_000).rejects == []
