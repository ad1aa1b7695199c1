"""The back end that asks through files in OpenAI's Batch format, over several runs of a job."""

import json
import logging
import os
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from memcomp.errors import MemcompError
from memcomp.llm.batch_rounds import Round, ids_in, round_in, round_numbers
from memcomp.llm.chat import Reply, Request
from memcomp.llm.completions import read_rejection
from memcomp.llm.dialect import Body, Dialect
from memcomp.llm.profile import ModelProfile
from memcomp.llm.thoughts import without_thoughts

# OpenAI's limits for one file are 50,000 requests and 200 MB.
MAX_FILE_REQUESTS = 50_000
MAX_FILE_BYTES = 190_000_000
# Enough for each field that a provider may refuse, and then for room to think.
_MOST_WORDINGS = 7

logger = logging.getLogger(__name__)


class WaitingForBatch(MemcompError):
    """Requests have been written, and the work goes on once their results are there."""

    exit_code = 3


class BatchFiles:
    """Workers call `complete`. One process calls `load_results` before, and `submit` after.

    A request that the provider wants worded otherwise is written again under the same id.
    """

    def __init__(self, profile: ModelProfile) -> None:
        assert profile.options.batch_dir is not None
        self._profile = profile
        self._folder = Path(profile.options.batch_dir).expanduser()
        self._dialect = Dialect(profile)
        self._answered: list[Round] = []
        self._stamps: object = None

    async def complete(self, request: Request) -> Reply | None:
        self._refresh()
        outcome = self._next(request)
        return outcome if isinstance(outcome, Reply) else None

    async def close(self) -> None:
        """There is nothing to release."""

    def load_results(self) -> None:
        """Check the results files, and warn of requests that they leave without a reply."""
        if unanswered := self._refresh():
            logger.warning(
                "the results in %s have no reply to %d requests", self._folder, unanswered
            )

    def submit(self, requests: Iterable[Request]) -> WaitingForBatch:
        """Write the requests that no waiting file holds yet, and say what to do next."""
        self._refresh()
        written = {name for each in self._waiting() for name in ids_in(each.requests)}
        lines = self._new_lines(requests, written)
        line, number = next(lines, None), max(round_numbers(self._folder), default=0)
        while line is not None:
            number += 1
            line = self._write(round_in(self._folder, number).requests, line, lines)
        return WaitingForBatch(self._next_steps(self._waiting()))

    def _custom_id(self, request: Request) -> str:
        return request.key + self._profile.identity[:8]

    def _next(self, request: Request) -> Reply | Body | None:
        """The request's last reply, or the body of another try, or None if it had no try yet."""
        name, dialect = self._custom_id(request), self._dialect
        tries = [each for each in self._answered if name in each.asked]
        reply, again = None, None
        for each in tries:
            sent, outcome = each.sent(name), each.outcome(name)
            if isinstance(outcome, str):
                reply = read_rejection(outcome) or Reply("", "failed")
                again = dialect.after_refusal(request, sent, outcome)
            else:
                reply = without_thoughts(outcome, request.data)
                again = dialect.after_reply(request, sent, reply)
            if reply.finish == "stop" and not again:
                break
        if again and len(tries) < _MOST_WORDINGS:
            return again
        return reply and dialect.room.settled(request, reply)

    def _refresh(self) -> int:
        """Read the results if they have changed, and return how many requests lack a reply."""
        rounds = [each for each in self._rounds() if each.results.exists()]
        statuses = ((each.results, each.results.stat()) for each in rounds)
        stamps = [(path, status.st_size, status.st_mtime_ns) for path, status in statuses]
        if stamps == self._stamps:
            return 0
        dialect, ours, replied = Dialect(self._profile), self._profile.identity[:8], set()
        for each in rounds:
            for name, outcome in each.index():
                if isinstance(outcome, Reply):
                    replied.add(name)
                if not name.endswith(ours):
                    continue
                if isinstance(outcome, Reply):
                    dialect.room.notice(without_thoughts(outcome))
                else:
                    dialect.learn_unsupported(each.sent(name), outcome)
        self._dialect, self._answered, self._stamps = dialect, rounds, stamps
        return len({name for each in rounds for name in each.asked} - replied)

    def _new_lines(self, requests: Iterable[Request], written: set[str]) -> Iterator[bytes]:
        for request in requests:
            if (custom_id := self._custom_id(request)) not in written:
                written.add(custom_id)
                body = self._next(request) or self._dialect.body(request)
                if not isinstance(body, Reply):
                    line = {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions"}
                    yield json.dumps(line | {"body": body}).encode() + b"\n"

    def _write(self, path: Path, first: bytes, rest: Iterator[bytes]) -> bytes | None:
        """Fill one file, and return the first line that did not fit."""
        staged = path.with_name(f".{uuid.uuid4().hex}.part")
        line: bytes | None = first
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)  # it holds users' words
            staged.touch(0o600)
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

    def _rounds(self) -> list[Round]:
        return [round_in(self._folder, number) for number in round_numbers(self._folder)]

    def _waiting(self) -> list[Round]:
        return [each for each in self._rounds() if not each.results.exists()]

    def _next_steps(self, waiting: list[Round]) -> str:
        if not waiting:
            return f"results came into {self._folder} during this run: run the same command again"
        steps = "".join(f"\n  {each.requests}  ->  {each.results}" for each in waiting)
        requests, results = os.fspath(waiting[0].requests), os.fspath(waiting[0].results)
        return (
            "waiting for batch results. Send these requests to a batch API, save its output "
            f"under the name shown, and run the same command again:{steps}\n"
            f"With vLLM: vllm run-batch -i {requests} -o {results} --model {self._profile.name}"
        )
