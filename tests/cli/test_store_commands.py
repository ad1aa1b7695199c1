import json
import logging
import signal
import subprocess
import sys
from contextlib import nullcontext

import pytest

from memcomp.cli.main import main
from memcomp.dataflow import ray_runner
from memcomp.dataflow.stages import InProcessRunner
from memcomp.policy_file import read_policy
from tests.fake_models import completion, stub_server
from tests.sample_runs import REPOSITORY
from tests.sample_stores import chat

LISBON, OSLO = chat("c1", "I live in Lisbon."), chat("c2", "I live in Oslo now.", day=40)

# Dies just before or just after the commit, with nothing cleaned up.
KILLED_RUN = """
import os, signal, sys
from deltalake import DeltaTable
from memcomp.dataflow.stages import InProcessRunner
from memcomp.workflows.consolidate import ConsolidateJob, consolidate
archive, store, moment = sys.argv[1:]
commit = DeltaTable.create_write_transaction
def die(*arguments, **named):
    if moment == "after":
        commit(*arguments, **named)
    os.kill(os.getpid(), signal.SIGKILL)
DeltaTable.create_write_transaction = die
consolidate(ConsolidateJob([archive], store, embedder="none"), InProcessRunner())
"""


@pytest.fixture
def memcomp(nights, monkeypatch, capsys):
    logger = logging.getLogger("memcomp")
    for setting in ("handlers", "propagate", "level"):  # which `main` sets
        monkeypatch.setattr(logger, setting, getattr(logger, setting))

    def run(*words, code=0):
        monkeypatch.setattr(sys, "argv", ["memcomp", *words, "--store", str(nights.path)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        assert ending.value.code == code, printed.err
        return printed.err if code else printed.out

    return run


def test_every_command(nights, memcomp):
    assert "no memory store" in memcomp("show", "--user", "ada", code=2)
    memcomp("store", "init", "--buckets", "4")
    nights(LISBON)
    nights(OSLO)
    assert memcomp("show", "--user", "ada") == nights.text() + "\n"
    assert "Oslo" not in memcomp("show", "--user", "ada", "--version", "1")
    assert json.loads(memcomp("show", "--user", "ada", "--as-of", "2999-01-01", "--json"))["tokens"]
    assert "--as-of takes" in memcomp("show", "--user", "ada", "--as-of", "soon", code=2)
    assert "no memory of this user" in memcomp("show", "--user", "bo", code=1)
    assert len(memcomp("history", "--user", "ada").splitlines()) == 2
    assert "added      2024-02-10 User: lives in Oslo" in memcomp("diff", "--user", "ada")
    assert "Oslo" in memcomp("recall", "Where do I live?", "--user", "ada", "--budget", "40")
    assert json.loads(memcomp("recall", "Oslo", "--user", "ada", "--json"))["notes"][0]["said"]
    assert len(json.loads(memcomp("resume", "hi", "--user", "ada", "--shares", "1", "1", "1"))) == 2
    assert json.loads(memcomp("store", "stats", "--json"))["conversations"] == 2
    assert memcomp("store", "validate", "--repair") == ""
    assert "--yes" in memcomp("store", "clear", code=2)
    memcomp("store", "clear", "--yes")
    memcomp("store", "rollback", "--version", "2")
    memcomp("forget", "--conversation", "c2", "--defer-purge")
    memcomp("store", "vacuum")
    assert "oslo" not in nights.everything()
    memcomp("forget", "--user", "ada")
    memcomp("forget", "--user", "ada", "--lift")
    assert "lisbon" not in nights.everything()


def test_the_commands_that_take_a_model(nights, memcomp):
    nights(LISBON)
    with stub_server(lambda _: (200, completion("In Lisbon [1]."))) as server:
        model = ("--model", "m", "--base-url", server.url)
        question = ("query", "Where do I live?", "--user", "ada", *model)
        assert "[1] User: lives in Lisbon (2024-01-01, c1, turn 0)" in memcomp(*question)
        assert json.loads(memcomp(*question, "--json"))["citations"]["1"]["turn"] == 0
        assert "model calls" in memcomp("consolidate", nights.archive(OSLO), "--dry-run", *model)
    assert "needs --model" in memcomp("consolidate", "x", "--refresh-profiles", code=2)
    assert nights.store.stats()["version"] == 1


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_killed_run_leaves_one_night_or_the_other_and_nothing_past_a_purge(nights, moment):
    nights(LISBON)
    command = [sys.executable, "-c", KILLED_RUN, nights.archive(OSLO), nights.path, moment]
    assert subprocess.run(command).returncode == -signal.SIGKILL
    assert ("Oslo" in nights.text()) == (moment == "after")
    assert nights.store.validate() == []
    assert list(nights.path.glob("_memcomp/runs/*/**/read-*"))
    assert nights.store.forget("ada").is_purged
    assert not list(nights.path.glob("_memcomp/runs/*"))
    assert "oslo" not in nights.everything()


@pytest.mark.ray
@pytest.mark.slow
def test_the_job_runs_on_ray(nights, ray_address):
    archive = nights.archive(LISBON, OSLO, chat("b", "I adopted a greyhound.", user="bo"))
    script = REPOSITORY / "jobs" / "consolidate.py"
    command = [sys.executable, script, archive, "--store", nights.path, "--address", ray_address]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "2 compiled" in done.stderr
    assert "Lisbon (until" in nights.text()
    assert nights.store.validate() == []
    assert "greyhound" in nights.store.recall("Which dog?", "bo").text


def test_editing(nights, memcomp):
    nights(chat("c1", "Hello.", "I live in Lisbon. I drive a Volvo."))
    ada = ("--user", "ada")
    home, car = (each["id"] for each in json.loads(memcomp("show", *ada, "--json"))["notes"])
    assert json.loads(memcomp("recall", "Volvo", *ada, "--json"))["notes"][0]["id"] == car
    told = memcomp("explain", *ada, "lisbon")
    assert told.startswith(f"{home}  User: lives in Lisbon\n  in the text, under home\n")
    assert "from c1, turn 1, 2024-01-01, stored in version 1" in told
    assert "dropped: it is a greeting" in memcomp("explain", *ada, "hello")
    new = memcomp("remember", "Lives in Oslo", *ada, "--replaces", home).strip()
    assert [line.split()[0] for line in memcomp("diff", *ada, "--since", "1").splitlines()] == [
        "remembered",
        "replaced",
    ]
    assert "from an edit" in memcomp("explain", *ada, "--note", new)
    assert f"replaced by {new} in version 2" in memcomp("explain", *ada, "--note", home)
    assert "looks like" in memcomp("forget", *ada, "--note", "", code=2)
    assert "no note" in memcomp("forget", *ada, "--note", "n000000000000", code=1)
    memcomp("forget", *ada, "--note", car)
    assert "erased in version 3" in memcomp("explain", *ada, "--note", car)
    assert f"erased     [{car}]" in memcomp("diff", *ada)
    (edits := nights.folder / "crm.csv").write_text("user,text\nada,Is vegan\n")
    assert json.loads(memcomp("edit", str(edits), "--json"))["remembered"] == 1
    operations = [line.split()[2] for line in memcomp("history", *ada).splitlines()]
    assert operations == ["edit", "forget", "remember"]
    assert "no stored note" in memcomp("explain", *ada, "Volvo", code=1)


def test_a_policy_is_applied_without_archives_and_shown(nights, memcomp, monkeypatch):
    monkeypatch.setattr(ray_runner, "RayRunner", lambda *_, **__: nullcontext(InProcessRunner()))
    nights(LISBON, OSLO)
    (policy := nights.folder / "policy.toml").write_text('exclude = ["health"]\nmax_age_days = 30')
    (config := nights.folder / "run.toml").write_text(f"policy = '{policy}'\nas-of = 2024-02-15")
    memcomp("consolidate", "--config", str(config), "--embedder", "none")
    assert "lisbon" not in nights.everything()
    assert "Oslo" in nights.text()
    stats = json.loads(memcomp("store", "stats", "--json"))
    assert (stats["policy"], stats["excludes"]) == (read_policy(policy).fingerprint, ["health"])
    assert "excludes        health" in memcomp("store", "stats")
    assert "takes a date" in memcomp("consolidate", "--as-of", "soon", code=2)
