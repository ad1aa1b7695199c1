"""The tools with which an agent gets back what was offloaded. They take handles, never paths."""

import json
import math
import re
import time
from collections.abc import Iterator, Mapping
from typing import Any

import regex

from memcomp.errors import InputError, MemcompError, UsageError
from memcomp.offloading import unbinding
from memcomp.offloading.files import OffloadFiles, StoreDir
from memcomp.offloading.markers import GREP_TOOL, READ_TOOL
from memcomp.offloading.messages import Content, read_content, read_turns, readable
from memcomp.offloading.schemas import PARAMETERS, Form, tool_schemas

_REPLY_CHARACTERS = 6000
_MATCH_CHARACTERS = 240
_SEARCH_S = 5.0
_LONGEST_PATTERN = 500
_MOST_REPEATS = 10_000  # the regex library unrolls counted repeats in memory
_COUNTED = re.compile(r"([\w.\]]?)\{\s*(\d+)")
_JSON_TYPES = {"string": str, "integer": int, "boolean": bool}


class OffloadTools:
    """`schemas` go into the request, and `call` answers the model's calls of them."""

    names = (GREP_TOOL, READ_TOOL)

    def __init__(self, store_dir: StoreDir) -> None:
        self._files = OffloadFiles(store_dir)

    @staticmethod
    def schemas(form: Form = "openai") -> list[dict[str, Any]]:
        return tool_schemas(form)

    def call(self, name: str, arguments: str | Mapping[str, Any]) -> str:
        """The tool's result. A faulty call gets a line that tells the model what is wrong."""
        try:
            checked = _checked(name, arguments)
            return self.grep(**checked) if name == GREP_TOOL else self.read(**checked)
        except MemcompError as error:
            return f"error: {error}".replace(str(self._files.folder), "the store")

    def read(self, handle: str, line: int = 1, count: int = 200, column: int = 1) -> str:
        """Numbered lines, from `column` of `line` on."""
        lines = self._lines(handle)
        if min(line, count, column) < 1 or line > len(lines):
            raise UsageError(f"line, count and column start at 1, and there are {len(lines)} lines")
        shown: list[str] = []
        room = _REPLY_CHARACTERS
        for number in range(line, min(line + count, len(lines) + 1)):
            text = lines[number - 1][column - 1 :]
            if len(text) > room and shown:
                break
            shown.append(f"{number}\t{text[:room]}")
            if len(text) > room:
                return f"{shown[0]}\n[goes on at line={number}, column={column + room}]"
            room, column = room - len(shown[-1]), 1
        following = line + len(shown)
        ending = [f"[goes on at line={following} of {len(lines)}]"] * (following <= len(lines))
        return "\n".join(shown + ending)

    def grep(
        self, pattern: str, handle: str | None = None, ignore_case: bool = False, limit: int = 30
    ) -> str:
        """Matches as `handle:line:column: text`, in one item or else in all, the newest first."""
        if limit < 1:
            raise UsageError("the limit starts at 1")
        found: list[str] = []
        room = _REPLY_CHARACTERS
        try:
            for match in self._matches(_compiled(pattern, ignore_case), handle):
                if len(found) == limit or (room := room - len(match)) < 0:
                    found.append("[there are more matches: narrow the pattern, or give a handle]")
                    break
                found.append(match)
        except TimeoutError:
            found.append("[the search took too long: simplify the pattern, or give a handle]")
        return "\n".join(found) or "no matches"

    def _matches(self, pattern: Any, handle: str | None) -> Iterator[str]:
        deadline = time.monotonic() + _SEARCH_S
        for each in [handle] if handle else self._files.handles():
            try:
                lines = self._lines(each)
            except InputError:
                if handle:
                    raise
                yield f"[{each} cannot be read]"
                continue
            for number, line in enumerate(lines, 1):
                end = 0  # a long line, as of JSON, may have several matches far apart
                while match := pattern.search(line, end, timeout=_left(deadline)):
                    is_long = len(line) > _MATCH_CHARACTERS
                    start = max(0, match.start() - _MATCH_CHARACTERS // 3) if is_long else 0
                    end = start + _MATCH_CHARACTERS
                    yield f"{each}:{number}:{start + 1}: {line[start:end]}"
                    if end >= len(line):
                        break

    def _lines(self, handle: str) -> list[str]:
        kind, value = self._files.get(handle)
        if kind == unbinding.KIND:  # reasoning is never shown, and the rest is in the history
            return [""]
        text = _transcript(value) if kind == "messages" else _shown(read_content(value))
        return text.encode(errors="replace").decode().replace("\r\n", "\n").split("\n")


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _compiled(pattern: str, ignore_case: bool) -> Any:
    if len(pattern) > _LONGEST_PATTERN or _repeats(pattern) > _MOST_REPEATS:
        raise UsageError("the pattern is too long, or repeats too often")
    try:
        return regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)
    except (regex.error, RecursionError) as error:
        raise UsageError(f"the pattern is no regular expression: {error}") from None


def _repeats(pattern: str) -> int:
    """At most this many. Those of single characters add up, and any others may be nested."""
    counts = [(single, max(1, int(count))) for single, count in _COUNTED.findall(pattern)]
    singles = sum(count for single, count in counts if single)
    return max(1, singles) * math.prod(count for single, count in counts if not single)


def _checked(name: str, arguments: str | Mapping[str, Any]) -> dict[str, Any]:
    if name not in PARAMETERS:
        raise UsageError(f"the tools are {GREP_TOOL} and {READ_TOOL}")
    try:
        parsed = json.loads(arguments) if isinstance(arguments, str) else arguments
        given = {key: value for key, value in parsed.items() if value is not None}
    except (ValueError, AttributeError, RecursionError):
        raise UsageError("the arguments must be a JSON object") from None
    known, [required] = PARAMETERS[name]["properties"], PARAMETERS[name]["required"]
    if required not in given or not given.keys() <= known.keys():
        raise UsageError(f"{name} needs {required}, and takes only {', '.join(known)}")
    for key, value in given.items():
        if type(value) is not _JSON_TYPES[known[key]["type"]]:
            raise UsageError(f"{key} must be of the type {known[key]['type']}")
    return given


def _transcript(messages: list[Any]) -> str:
    parts = []
    for turn in read_turns(messages):
        parts += [f"[result of {each.call_id}]\n{_shown(each.content)}" for each in turn.results]
        parts += [f"[{turn.role}]\n{text}" for text in [_shown(turn.content)] if text]
        parts += [f"[call {call.id}] {call.name} {readable(call.arguments)}" for call in turn.calls]
    return "\n".join(parts)


def _shown(content: Content) -> str:
    note = f"\n[{content.media} images or files are not shown]"
    return readable(content.text) + note * bool(content.media)
