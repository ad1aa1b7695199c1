"""The files of a batch folder, and where in them each request and its results stand."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memcomp.errors import InputError
from memcomp.llm.chat import Reply
from memcomp.llm.completions import read_completion


@dataclass(frozen=True, slots=True)
class Round:
    """It holds offsets and no text, so that it stays small and the files stay the only copy."""

    requests: Path
    results: Path
    asked: dict[str, int] = field(default_factory=dict)
    returned: dict[str, int] = field(default_factory=dict)

    def sent(self, name: str) -> dict[str, Any]:
        return dict(_record_at(self.requests, self.asked[name]).get("body") or {})

    def outcome(self, name: str) -> Reply | str:
        """The reply, or the error in its place, which is empty if the results lack the request."""
        if name not in self.returned:
            return ""
        record = _record_at(self.results, self.returned[name])
        return outcome_of(record) if record.get("custom_id") == name else ""

    def index(self) -> Iterator[tuple[str, Reply | str]]:
        """Find the offsets, and give each outcome on the way."""
        self.asked.update((name, offset) for name, offset, _ in _records(self.requests))
        answered = set()
        for name, offset, record in _records(self.results):
            if name in self.asked and name not in answered:
                self.returned[name] = offset
                if isinstance(outcome := outcome_of(record), Reply):
                    answered.add(name)
                yield name, outcome
        if not self.returned:
            raise InputError(
                f"{self.results} answers none of the requests in {self.requests.name}: "
                "replace it with the output of that batch"
            )


def round_in(folder: Path, number: int) -> Round:
    return Round(folder / f"requests-{number}.jsonl", folder / f"results-{number}.jsonl")


def round_numbers(folder: Path) -> list[int]:
    names = (path.name for path in folder.glob("requests-*.jsonl"))
    found = (re.fullmatch(r"requests-([1-9]\d*)\.jsonl", name) for name in names)
    return sorted(int(match[1]) for match in found if match)


def ids_in(path: Path) -> Iterator[str]:
    return (name for name, _, _ in _records(path))


def outcome_of(record: dict[str, Any]) -> Reply | str:
    response = record.get("response")
    body = response.get("body") if isinstance(response, dict) else None
    return read_completion(body) or json.dumps(record.get("error") or body)


def _records(path: Path) -> Iterator[tuple[str, int, dict[str, Any]]]:
    offset = 0
    with path.open("rb") as file:
        for line in file:
            if isinstance(name := (record := _decode(line)).get("custom_id"), str):
                yield name, offset, record
            offset += len(line)


def _record_at(path: Path, offset: int) -> dict[str, Any]:
    with path.open("rb") as file:
        file.seek(offset)
        return _decode(file.readline())


def _decode(line: bytes) -> dict[str, Any]:
    """A line that cannot be read is empty, so its request counts as unanswered."""
    try:
        record = json.loads(line.decode("utf-8-sig", errors="replace"))
    except ValueError:
        return {}
    return record if isinstance(record, dict) else {}
