"""The built wheel, installed outside the checkout beside the newest versions that it admits."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

import pytest
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.install.requirements import NEWER_THAN_LOCKED, REPOSITORY
from tests.sample_runs import SAMPLE, texts

pytestmark = pytest.mark.timeout(900)

UV = [Path(sys.executable).with_name("uv"), "--quiet", "--system-certs"]
# The tests of the code that calls the libraries in NEWER_THAN_LOCKED.
THEIR_TESTS = ["tests/archives/test_times.py", "tests/test_tokens.py", "-k", "not fall"]


@dataclass(frozen=True)
class Install:
    folder: Path

    def add(self, *requirements):
        python = self.folder / "venv/bin/python"
        subprocess.run([*UV, "pip", "install", "--python", python, *requirements], check=True)

    def run(self, program, *arguments, cwd=None):
        unset = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
        done = subprocess.run(
            [self.folder / "venv/bin" / program, *arguments],
            cwd=cwd or self.folder,
            env={name: value for name, value in os.environ.items() if name not in unset},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    install = Install(tmp_path_factory.mktemp("install"))
    subprocess.run([*UV, "build", "--wheel", "--out-dir", install.folder, REPOSITORY], check=True)
    subprocess.run([*UV, "venv", "--python", sys.executable, install.folder / "venv"], check=True)
    install.add(*install.folder.glob("*.whl"))
    shutil.copy(SAMPLE, install.folder / "chats.jsonl")
    yield install
    shutil.rmtree(install.folder)


def test_it_has_the_major_versions_that_the_lock_lacks(install):
    packages = list(map(str, install.folder.glob("venv/lib/*/site-packages")))
    majors = {
        canonicalize_name(each.name): Version(each.version).major
        for each in distributions(path=packages)
    }
    assert {name: majors[name] for name in NEWER_THAN_LOCKED} == NEWER_THAN_LOCKED
    assert "torch" not in majors


def test_compress(install):
    done = install.run("memcomp", "compress", "chats.jsonl", "--out", "run")
    memories = texts(install.folder / "run")
    assert len(memories) == 5
    assert "peanuts" in memories["maya-move"]
    assert "hunter2" not in memories["tomas-deploy"]
    assert "not recorded" not in done.stderr


def test_consolidate_and_recall(install):
    done = install.run("memcomp", "consolidate", "chats.jsonl", "--store", "memory")
    assert "4 compiled, 4 of them new" in done.stderr
    assert "MLflow run" in done.stderr

    # The note has none of these words, so only its vector finds it.
    question = ["Any breathing or lung problems?", "--store", "memory", "--user", "wei"]
    found = install.run("memcomp", "recall", *question, "--budget", "40", "--json")
    assert "asthma" in json.loads(found.stdout)["text"]
    assert found.stderr == ""


def test_the_code_that_calls_the_newer_libraries(install):
    """This adds packages that a user would not have, so it comes last."""
    install.add("pytest", "pytest-timeout")
    install.run("pytest", "-p", "no:cacheprovider", *THEIR_TESTS, cwd=REPOSITORY)
