"""Fixtures that every test may use.

Benchmark data and vocabularies lie in a folder `shared` beside the checkout, which users do not
have. A test that lacks something skips, except with MEMCOMP_TEST_NO_SKIPS=1, as in CI, where
every skip is a failure.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest_plugins = ["tests.servers", "tests.sample_stores"]

SHARED = Path(__file__).resolve().parents[2] / "shared"

if (SHARED / "tiktoken").is_dir():
    os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(SHARED / "tiktoken"))
# A test that moves HOME or XDG_CACHE_HOME still finds the models that were downloaded.
_CACHES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
os.environ.setdefault("HF_HOME", str(_CACHES / "huggingface"))
# No test may ask a cloud's metadata service for credentials.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# Nor may it run on the developer's own settings.
os.environ["MEMCOMP_NO_CONFIG"] = "1"


@pytest.fixture(autouse=True)
def _private_state(tmp_path_factory, monkeypatch):
    """No test touches the developer's own model replies, MLflow runs or cluster."""
    monkeypatch.setenv("MEMCOMP_MODEL_CACHE", str(tmp_path_factory.mktemp("state") / "replies"))
    # One MLflow database for all tests, because creating one takes seconds.
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / "data"))
    for name in ("MLFLOW_TRACKING_URI", "MLFLOW_EXPERIMENT_NAME", "RAY_ADDRESS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def plugin_folder(tmp_path_factory, monkeypatch):
    """An empty one, in place of the developer's own."""
    folder = tmp_path_factory.mktemp("plugins")
    monkeypatch.setenv("MEMCOMP_PLUGIN_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the benchmark data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def tokenizer():
    """`o200k_base`, or `gpt2` where that cannot be had: assert no exact count with it."""
    from memcomp.tokens import load_tokenizer

    return load_tokenizer()


@pytest.fixture(scope="session")
def downloaded(tokenizer):
    """What a job needs by default is in the caches, for a test that then cuts off the network."""
    command = [sys.executable, "-m", "memcomp", "download", "--tokenizer", tokenizer.name]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def _fail_if_skipped(report):
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and os.environ.get("MEMCOMP_TEST_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"no test may skip here: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
