"""The back end that asks through files in OpenAI's Batch format, over several runs of a job."""

import json
import logging
import os
import re
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from memcomp.errors import InputError, MemcompError
from memcomp.llm.chat import Reply, Request
from memcomp.llm.completions import read_completion, read_rejection, request_body
from memcomp.llm.profile import ModelProfile
from memcomp.llm.reply_cache import ReplyCache

# OpenAI's limits for one file are 50,000 requests and 200 MB.
MAX_FILE_REQUESTS = 50_000
MAX_FILE_BYTES = 190_000_000

logger = logging.getLogger(__name__)


class WaitingForBatch(MemcompError):
    """Requests have been written, and the work goes on once their results are there."""

    exit_code = 3


class BatchFiles:
    """Workers call `complete`. One process calls `load_results` before, and `submit` after."""

    def __init__(self, profile: ModelProfile) -> None:
        assert profile.options.batch_dir is not None
        self._profile = profile
        self._folder = Path(profile.options.batch_dir).expanduser()
        self._index = self._folder / ".replies"
        self._replies = ReplyCache(self._index, "batch")

    async def complete(self, request: Request) -> Reply | None:
        return self._replies.get(self._custom_id(request))

    async def close(self) -> None:
        """There is nothing to release."""

    def load_results(self) -> None:
        """Index the results files that are new or have changed."""
        for number in self._rounds():
            results = self._file("results", number)
            if not results.exists():
                continue
            stamp, status = self._index / f"{results.name}.loaded", results.stat()
            current = f"{status.st_size} {status.st_mtime_ns}"
            if not stamp.exists() or stamp.read_text() != current:
                self._load(self._file("requests", number), results)
                stamp.write_text(current)

    def submit(self, requests: Iterable[Request]) -> WaitingForBatch:
        """Write the requests that no file holds yet, and say what to do next."""
        rounds = self._rounds()
        written = {name for number in rounds for name in _ids(self._file("requests", number))}
        lines = self._new_lines(requests, written)
        line, number = next(lines, None), max(rounds, default=0)
        while line is not None:
            number += 1
            line = self._write(self._file("requests", number), line, lines)
        waiting = [n for n in self._rounds() if not self._file("results", n).exists()]
        return WaitingForBatch(self._next_steps(waiting))

    def _custom_id(self, request: Request) -> str:
        return request.key + self._profile.identity[:8]

    def _new_lines(self, requests: Iterable[Request], written: set[str]) -> Iterator[bytes]:
        overrides = self._profile.options.request_args
        for request in requests:
            if (custom_id := self._custom_id(request)) not in written:
                written.add(custom_id)
                body = request_body(self._profile.name, request, overrides)
                line = {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions"}
                yield json.dumps(line | {"body": body}).encode() + b"\n"

    def _write(self, path: Path, first: bytes, rest: Iterator[bytes]) -> bytes | None:
        """Fill one file, and return the first line that did not fit."""
        staged = path.with_name(f".{uuid.uuid4().hex}.part")
        line: bytes | None = first
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with staged.open("wb") as file:
                for _ in range(MAX_FILE_REQUESTS):
                    if line is None or (file.tell() and file.tell() + len(line) > MAX_FILE_BYTES):
                        break
                    file.write(line)
                    line = next(rest, None)
            staged.replace(path)
        except OSError as error:
            raise MemcompError(f"{path} cannot be written: {error.strerror}") from error
        return line

    def _load(self, requests: Path, results: Path) -> None:
        asked = set(_ids(requests))
        answered: set[str] = set()
        failed: dict[str, Reply] = {}
        for record in _records(results):
            name = record.get("custom_id")
            if not isinstance(name, str) or name not in asked:
                continue
            response = record.get("response")
            body = response.get("body") if isinstance(response, dict) else None
            if reply := read_completion(body):
                self._replies.put(name, reply)
                answered.add(name)
            else:
                error = json.dumps(record.get("error") or body)
                failed[name] = read_rejection(error) or Reply("", "failed")
        if not answered and not failed:
            raise InputError(
                f"{results} answers none of the requests in {requests.name}: "
                "replace it with the output of that batch"
            )
        if missing := asked - answered:
            logger.warning(
                "%s has no reply to %d of %d requests", results.name, len(missing), len(asked)
            )
        for name in missing:
            self._replies.put(name, failed.get(name, Reply("", "failed")))

    def _rounds(self) -> list[int]:
        names = (path.name for path in self._folder.glob("requests-*.jsonl"))
        found = (re.fullmatch(r"requests-([1-9]\d*)\.jsonl", name) for name in names)
        return sorted(int(match[1]) for match in found if match)

    def _file(self, kind: str, number: int) -> Path:
        return self._folder / f"{kind}-{number}.jsonl"

    def _next_steps(self, waiting: list[int]) -> str:
        if not waiting:
            return f"the replies in {self._index} are incomplete: delete that folder and run again"
        pairs = [(self._file("requests", n), self._file("results", n)) for n in waiting]
        steps = "".join(f"\n  {asked}  ->  {answered}" for asked, answered in pairs)
        requests, results = map(os.fspath, pairs[0])
        return (
            "waiting for batch results. Send these requests to a batch API, save its output "
            f"under the name shown, and run the same command again:{steps}\n"
            f"With vLLM: vllm run-batch -i {requests} -o {results} --model {self._profile.name}"
        )


def _ids(path: Path) -> Iterator[str]:
    """Ids become file names, so only those of our own making count."""
    names = (str(record.get("custom_id")) for record in _records(path))
    return (name for name in names if re.fullmatch(r"[0-9a-f]{40}", name))


def _records(path: Path) -> Iterator[dict[str, Any]]:
    """A line that cannot be read is passed over, so its request counts as unanswered."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for line in file:
            try:
                record = json.loads(line)
            except ValueError:
                continue
            if isinstance(record, dict):
                yield record
