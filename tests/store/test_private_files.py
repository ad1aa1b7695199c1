import os

import pytest

from memcomp import offload
from memcomp.dataflow.stages import InProcessRunner
from memcomp.workflows.compress import CompressJob, compress
from tests.histories import agent_run
from tests.sample_runs import write_archive
from tests.sample_stores import chat, nights  # noqa: F401

RECORDS = [chat("c", "My password is hunter2x9."), chat("d", {"role": "hunter", "content": "Hi"})]


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def modes(folder):
    return {path.stat().st_mode & 0o777 for path in (folder, *folder.rglob("*")) if path.is_file()}


def test_a_runs_spills_and_rejects_are_its_owners_and_its_memories_are_not(tmp_path, tokenizer):
    out, seen = tmp_path / "out", set()

    def look(phase, *_):
        if phase == "compile":
            spills = out / "_memcomp/spills"
            seen.update(modes(spills), [spills.stat().st_mode & 0o777])

    archive = write_archive(tmp_path / "a.jsonl", RECORDS)
    compress(CompressJob([str(archive)], str(out), tokenizer.name), InProcessRunner(), look)
    assert seen == {0o600, 0o700}
    assert modes(out / "rejects") == modes(out / "_memcomp/done") == {0o600}
    assert modes(out / "memories") == modes(out / "summary.json") == {0o666}


def test_so_are_a_stores_scratch_files(nights, tmp_path):  # noqa: F811
    seen = set()

    def look(*_):
        for run in (nights.path / "_memcomp/runs").glob("*/"):
            seen.update(modes(run), [run.stat().st_mode & 0o777])

    nights(*RECORDS, progress=look, rejects=str(tmp_path / "rejects.jsonl"))
    assert seen == {0o600, 0o700}
    assert modes(tmp_path / "rejects.jsonl") == {0o600}


def test_so_are_offloaded_files(tmp_path, tokenizer):
    offload(agent_run("openai"), tmp_path / "files", tokenizer=tokenizer)
    assert modes(tmp_path / "files") == {0o600}
