"""A snapshot's list of tool calls, each with as much of its result as there is room for."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from memcomp.conversation import ToolCall
from memcomp.frontend.previews import preview
from memcomp.frontend.previews.fitting import GAP, Measure, most_that_fit, shorten, within
from memcomp.frontend.previews.identifiers import is_identifier, reports_failure
from memcomp.frontend.previews.lines import find_failure
from memcomp.invisible import visible
from memcomp.offloading.exchanges import Exchange
from memcomp.offloading.messages import Result

_MOST_ACTIONS = 60
_MOST_ARGUMENTS = 8
_LONGEST_ARGUMENT = 120
_LONGEST_BODY = 50  # of an argument with several lines: a file's text, a patch
_OUTCOME_SIZES = (400, 240, 140, 80, 50, 30)
_LEAST_TEXT_PREVIEW = 80
_FEW_LINES = 6
_ROUTINE_COUNT = 3
_TEXT_PREVIEWS = 2  # older logs and files are stale, where records seldom are


@dataclass(frozen=True, slots=True)
class _Action:
    call: str
    result: Result
    text: str
    times: int


def list_actions(
    paired: Sequence[Exchange], limit: int, size: Measure, focus: frozenset[str]
) -> str:
    """The latest calls, oldest first. A repeated call stands once, with its last result."""
    latest: dict[tuple[str, str], Exchange] = {}
    for exchange in reversed(paired):
        latest.setdefault((exchange.call.name, exchange.call.arguments), exchange)
    times = Counter((each.call.name, each.call.arguments) for each in paired)
    listed = list(latest.items())[:_MOST_ACTIONS]
    routine = _routine_lines([each.result.content.text for _, each in listed])
    actions = [
        _Action(_describe_call(each.call, size), each.result, _news(each, routine), times[key])
        for key, each in listed
    ]
    lines: list[str] = []
    for allowance in _OUTCOME_SIZES:
        lines, room = [], limit
        for age, action in enumerate(actions):
            outcome = _outcome(action, allowance, size, focus, age < _TEXT_PREVIEWS)
            again = f" ({action.times} times)" * (action.times > 1)
            lines.append(f"- {action.call}{again} -> {outcome}")
            if (room := room - size(lines[-1]) - 1) < 0:
                break
        if room >= 0:
            break
    count = most_that_fit(len(lines), lambda count: within("\n".join(lines[:count]), limit, size))
    return "\n".join(reversed(lines[:count]))


def _describe_call(call: ToolCall, size: Measure) -> str:
    try:
        arguments = json.loads(call.arguments or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        return one_line(f"{call.name}({_argument(call.arguments, size)})")
    pairs = [f"{name}={_argument(value, size)}" for name, value in arguments.items()]
    if len(pairs) > _MOST_ARGUMENTS:
        pairs[_MOST_ARGUMENTS:] = [GAP]
    return one_line(f"{call.name}({', '.join(pairs)})")


def one_line(text: str) -> str:
    """So that what a tool wrote cannot pose as a heading of the snapshot."""
    return " ".join(visible(text).split())


def _argument(value: object, size: Measure) -> str:
    if not isinstance(value, str):
        return preview(json.dumps(value, ensure_ascii=False), _LONGEST_ARGUMENT // 4, size)
    longest = _LONGEST_BODY if "\n" in value.strip() else _LONGEST_ARGUMENT
    return value if is_identifier(value) else shorten(one_line(value), longest)


def _routine_lines(texts: Sequence[str]) -> set[str]:
    """What a harness puts around every result, such as a banner or a shell's prompt."""
    long = [lines for text in texts if len(lines := text.strip().splitlines()) > 1]
    ends = Counter(line for lines in long for line in {*lines[:2], *lines[-2:]})
    common = (line for line, count in ends.items() if count >= _ROUTINE_COUNT)
    return {line for line in common if len(line) > 2 and not reports_failure(line)}


def _news(exchange: Exchange, routine: set[str]) -> str:
    """A result without its routine lines, and without an echo of the command."""
    text, arguments = exchange.result.content.text.strip(), exchange.call.arguments
    if text[:1] in ("{", "["):
        return text
    lines = [line for line in text.splitlines() if line not in routine]
    if len(lines) > 1 and json.dumps(lines[0], ensure_ascii=False) in arguments:
        del lines[0]
    return "\n".join(lines).strip() or text


def _outcome(
    action: _Action, allowance: int, size: Measure, focus: frozenset[str], is_latest: bool
) -> str:
    text, failed = action.text, "failed: " * action.result.is_error
    if not text:
        return failed + ("an image or file" if action.result.content.media else "nothing")
    is_roomy = is_latest and allowance >= _LEAST_TEXT_PREVIEW
    if text[0] in "{[" or is_roomy or within(text, min(allowance, _LEAST_TEXT_PREVIEW), size):
        return failed + one_line(preview(text, allowance, size, focus))
    lines = text.count("\n") + 1
    if gist := find_failure(text):
        return failed + gist
    if lines > _FEW_LINES:
        return f"{failed}{lines} lines"
    return failed + one_line(preview(text, _OUTCOME_SIZES[-1], size, focus))
