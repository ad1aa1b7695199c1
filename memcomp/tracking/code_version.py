"""Which code ran."""

import json
import subprocess
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

_CHECKOUT = Path(__file__).resolve().parents[2]


def package_version() -> str:
    try:
        return distribution("memcomp").version
    except PackageNotFoundError:  # code that `ray job submit` shipped is not installed
        return "unknown"


def git_commit() -> str | None:
    """The checkout's commit, with `-dirty` if it was edited, or the one that pip installed."""
    try:
        if (_CHECKOUT / ".git").exists():
            command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            described = subprocess.run(
                command, cwd=_CHECKOUT, capture_output=True, text=True, check=True
            )
            return described.stdout.strip()
        source = json.loads(distribution("memcomp").read_text("direct_url.json") or "{}")
    except (OSError, subprocess.CalledProcessError, PackageNotFoundError):
        return None
    commit: str | None = source.get("vcs_info", {}).get("commit_id")
    return commit
