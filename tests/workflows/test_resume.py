"""The job is stopped at each of its writes in turn. tests/cli has the same with real kills."""

import itertools
import json
import shutil

import pytest

from memcomp.archives.options import ReadOptions
from memcomp.errors import MemcompError, UsageError
from memcomp.options import FrontEndOptions
from memcomp.store.folder import Folder
from memcomp.store.results import RunResults
from memcomp.store.run_folder import RunFolder
from tests.sample_runs import (
    SAMPLE,
    archive_of_many_parts,
    conversation,
    file_versions,
    tables,
    texts,
    write_archive,
)


class Died(BaseException):
    pass


@pytest.fixture
def dying_after(monkeypatch):
    """Runs a job that dies once it has changed so many files. Returns whether it got that far."""

    def attempt(changes, job):
        made = itertools.count()

        def mortal(method):
            def call(*arguments):
                if next(made) == changes:
                    raise Died
                return method(*arguments)

            return call

        with monkeypatch.context() as patch:
            patch.setattr(Folder, "write", mortal(Folder.write))
            patch.setattr(Folder, "delete", mortal(Folder.delete))
            try:
                job()
            except Died:
                return True
        return False

    return attempt


@pytest.fixture
def mixed_input(tmp_path, monkeypatch):
    """Small, but with rows to group and more than one part."""
    monkeypatch.setattr("memcomp.store.spill.MIN_PART_BYTES", 1)
    monkeypatch.setattr("memcomp.store.spill.MAX_PART_BYTES", 15_000)
    archive_of_many_parts(tmp_path / "in", 3)
    write_archive(tmp_path / "in/rows.csv", ["conversation_id,role,content", "r,user,I keep bees."])
    return tmp_path / "in"


def test_after_a_death_at_any_write_the_same_job_finishes(
    run_job, tmp_path, dying_after, mixed_input
):
    out = tmp_path / "out"
    assert run_job(mixed_input, out=str(tmp_path / "whole"))["parts"] == 2
    for changes in itertools.count():
        shutil.rmtree(out, ignore_errors=True)
        if not dying_after(changes, lambda: run_job(mixed_input)):
            break
        assert not (out / "summary.json").exists()
        finished = file_versions(out, "_memcomp/done/compile/*")
        assert run_job(mixed_input)["parts_resumed"] == len(finished)
        assert finished.items() <= file_versions(out, "_memcomp/done/compile/*").items()
        assert tables(out) == tables(tmp_path / "whole")
    assert changes > 20


def test_a_death_during_overwrite_never_mixes_two_runs(run_job, tmp_path, dying_after):
    out = tmp_path / "out"
    run_job(SAMPLE, budget=200, out=str(tmp_path / "old"))
    for changes in itertools.count():
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(tmp_path / "old", out)
        if not dying_after(changes, lambda: run_job(SAMPLE, budget=30, overwrite=True)):
            break
        if (RunFolder(out).settings() or {}).get("budget_tokens") == 30:
            with pytest.raises(UsageError, match="budget_tokens"):
                run_job(SAMPLE, budget=200)
        else:
            run_job(SAMPLE, budget=200)
            assert tables(out) == tables(tmp_path / "old")
    assert changes > 10


def test_a_finished_run_is_left_as_it_is(run_job, tmp_path):
    run_job(SAMPLE)
    before = file_versions(tmp_path / "out", "**/*.*")
    assert run_job(SAMPLE)["parts_resumed"] == 1
    assert file_versions(tmp_path / "out", "**/*.*") == before


def test_a_deleted_file_is_written_again(run_job, tmp_path, mixed_input):
    run_job(mixed_input)
    before = tables(tmp_path / "out")
    next(tmp_path.glob("out/memories/*")).unlink()
    assert run_job(mixed_input)["parts_resumed"] == 1
    assert tables(tmp_path / "out") == before


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"budget": 50}, "budget_tokens"),
        ({"read": ReadOptions(user="ada")}, "read_options"),
        ({"front_end": FrontEndOptions(redact_contacts=True)}, "redact_contacts"),
        ({"tokenizer": "openai-community/gpt2"}, "tokenizer"),
    ],
)
def test_changed_settings_are_named_and_refused(run_job, tmp_path, change, named):
    run_job(SAMPLE)
    with pytest.raises(UsageError, match=f"differs in {named}: add --overwrite"):
        run_job(SAMPLE, **change)
    assert RunResults(tmp_path / "out").summary["status"] == "succeeded"


def test_changed_input_is_refused_until_overwrite_starts_afresh(run_job, tmp_path):
    archive = write_archive(tmp_path / "a.jsonl", [conversation("old", "I live in Tartu.")])
    run_job(archive)
    write_archive(archive, [conversation("new", "I live in Quito.")])
    with pytest.raises(UsageError, match="differs in input"):
        run_job(archive)
    run_job(archive, overwrite=True)
    assert list(texts(tmp_path / "out")) == ["new"]
    assert len(list(tmp_path.glob("out/ir/*"))) == 1


def test_a_resumed_run_keeps_the_tokenizer_that_it_began_with(run_job, dying_after):
    assert dying_after(14, lambda: run_job(SAMPLE, tokenizer="gpt2"))
    assert run_job(SAMPLE, tokenizer="auto")["tokenizer"] == "gpt2"


def test_a_newer_format_is_refused(run_job, tmp_path):
    run_job(SAMPLE)
    for name in ("summary.json", "_memcomp/settings.json"):
        file = tmp_path / "out" / name
        file.write_text(json.dumps(json.loads(file.read_text()) | {"format_version": 99}))
    with pytest.raises(UsageError, match="upgrade memcomp"):
        run_job(SAMPLE)
    with pytest.raises(UsageError, match="upgrade memcomp"):
        RunResults(tmp_path / "out")


def test_a_second_job_is_kept_out(run_job, tmp_path):
    with RunFolder(tmp_path / "out").locked(), pytest.raises(MemcompError, match="another job"):
        run_job(SAMPLE)


def test_an_output_that_cannot_be_written_fails_clearly(run_job, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MemcompError, match=r"cannot \w+ .*file/out"):
        run_job(SAMPLE, out=str(tmp_path / "file/out"))
