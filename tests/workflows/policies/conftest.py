import pytest

from memcomp.tracking.runs import TrackedRun


@pytest.fixture
def tracked():
    """For a test that reads its MLflow runs."""


@pytest.fixture(autouse=True)
def _untracked(request, monkeypatch):
    """MLflow takes most of a small night's time, and these tests run many."""
    if "tracked" not in request.fixturenames:
        monkeypatch.setattr(TrackedRun, "_start", lambda *_: None)
