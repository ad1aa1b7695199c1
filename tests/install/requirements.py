"""What the project requires, and which versions of that are tested."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

REPOSITORY = Path(__file__).parents[2]

# Other packages hold these back in the lock. `make test-install` runs on these major versions.
NEWER_THAN_LOCKED = {"python-dateutil": 4, "tokenizers": 1}


def requirements():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    extras = [line for lines in project["optional-dependencies"].values() for line in lines]
    parsed = map(Requirement, project["dependencies"] + extras)
    return [each for each in parsed if each.name != project["name"]]


def locked():
    lines = (REPOSITORY / "requirements.lock").read_text().split()
    return {name: Version(version) for name, version in (line.split("==") for line in lines)}
