import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from memcomp.dataflow.stages import InProcessRunner
from memcomp.store import s3_lock
from memcomp.store.errors import FolderInUse
from memcomp.store.evaluation import claim_output
from memcomp.store.folder import Folder
from memcomp.store.run_folder import RunFolder
from memcomp.store.s3_lock import LockLost, S3Lock
from memcomp.workflows.compress import CompressJob, compress
from memcomp.workflows.own_folder import own_folder
from memcomp.workflows.sweep_folder import claim_folder
from tests.sample_runs import SAMPLE, texts

pytestmark = pytest.mark.s3

LOCK = "_memcomp/lock"
CLAIMS = {
    "generate": lambda out: own_folder(out, "generate"),
    "evaluate": claim_output,
    "sweep": lambda out: claim_folder(out, "grid", overwrite=True),
}


@pytest.fixture(autouse=True)
def quick_renewals(monkeypatch):
    monkeypatch.setattr(s3_lock, "RENEWAL_S", 0.1)


def run(out, tokenizer, progress=lambda *_: None, **fields):
    job = CompressJob([str(SAMPLE)], out, tokenizer.name, **fields)
    return compress(job, InProcessRunner(), progress)


def take_over(out, monkeypatch):
    """As a job does that finds the lock lapsed. It tries again if a renewal came between."""
    with monkeypatch.context() as patch:
        patch.setattr(s3_lock, "LAPSE_S", -10)
        while True:
            with suppress(FolderInUse):
                return S3Lock(out, LOCK, "another").take()


def test_a_second_job_is_refused_and_overwrites_nothing(s3_folder, tokenizer):
    refused = []

    def interfere(phase, done, _):
        if (phase, done) == ("compile", 1):
            for overwrite in (False, True):
                with pytest.raises(FolderInUse, match=f"another job is writing to {s3_folder}"):
                    run(s3_folder, tokenizer, overwrite=overwrite)
                refused.append(overwrite)

    summary = run(s3_folder, tokenizer, interfere)
    assert (refused, len(texts(s3_folder))) == ([False, True], summary["conversations"])
    assert not Folder(s3_folder).exists(LOCK)


@pytest.mark.parametrize("job", CLAIMS)
@pytest.mark.parametrize("is_local", [True, False])
def test_every_job_locks_its_folder_and_frees_it(job, is_local, s3_folder, tmp_path):
    out = str(tmp_path / "out") if is_local else s3_folder
    with CLAIMS[job](out), pytest.raises(FolderInUse), CLAIMS[job](out):
        pass
    with CLAIMS[job](out) as folder:
        folder.write("mine", b"")


def test_one_of_many_that_start_together_gets_in(s3_folder):
    start, end = threading.Barrier(6), threading.Barrier(6)

    def attempt(_):
        start.wait()
        with suppress(FolderInUse), RunFolder(s3_folder).locked():
            end.wait(60)
            return True
        end.wait(60)
        return False

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(attempt, range(6))) == 1


def test_a_killed_jobs_lock_lapses(s3_folder, tokenizer, monkeypatch):
    S3Lock(s3_folder, LOCK, "killed").take()
    monkeypatch.setattr(s3_lock, "LAPSE_S", 2)
    assert run(s3_folder, tokenizer)["status"] == "succeeded"


def test_a_job_that_lost_its_lock_publishes_nothing(s3_folder, tokenizer, monkeypatch):
    def lose(phase, done, _):
        if (phase, done) == ("compile", 0):
            take_over(s3_folder, monkeypatch)

    with pytest.raises(LockLost):
        run(s3_folder, tokenizer, lose)
    assert Folder(s3_folder).entries() == ["_memcomp"]
    S3Lock(s3_folder, LOCK, "another").require_held()


def test_a_worker_that_outlives_its_job_neither_writes_nor_deletes(s3_folder):
    folder = RunFolder(s3_folder)
    with folder.locked():
        workers = pickle.loads(pickle.dumps(folder))
        workers.write("part", b"first")
    for late in (lambda: workers.subfolder("a").write("b", b""), lambda: workers.delete("part")):
        with pytest.raises(LockLost):
            late()
    assert folder.read("part") == b"first"
