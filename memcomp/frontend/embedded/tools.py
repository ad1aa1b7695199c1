"""A tool call or its result as one short note. The bulk of either never enters the IR."""

from memcomp.conversation import ToolCall
from memcomp.frontend.previews import preview
from memcomp.frontend.previews.fitting import GAP, clip
from memcomp.frontend.previews.identifiers import find_identifiers
from memcomp.frontend.previews.lines import find_failure
from memcomp.frontend.previews.records import preview_records
from memcomp.invisible import visible
from memcomp.language.clause import Clause

# In characters, because the raw IR serves every tokenizer.
_LONGEST_NOTE = 200
_LONGEST_PLAIN_ARGUMENTS = 80
_LONGEST_JSON = 200_000
_LONGEST_MESSAGE = 2000


def describe_call(call: ToolCall) -> Clause:
    fields = _fields(call.arguments)
    if fields is None and len(call.arguments) <= _LONGEST_PLAIN_ARGUMENTS:
        fields = call.arguments.strip().removeprefix("{}")
    return Clause(
        _as_note(f"called {call.name.strip() or 'a tool'}" + (f" with {fields}" if fields else "")),
        frozenset({"call", "own"}),
        is_event=True,
    )


def describe_result(content: str, tool: str) -> list[Clause]:
    summary = _fields(content) or _gist(content.strip())
    if summary in ("", "{}", "[]"):
        return []
    return [Clause(_as_note(f"{tool} returned {summary}"), frozenset({"result"}), is_event=True)]


def _fields(text: str) -> str | None:
    if len(text) > _LONGEST_JSON:
        return None
    shown = preview_records(text, _LONGEST_NOTE, len, frozenset(), names_omissions=False)
    return shown and clip(shown, _LONGEST_NOTE, len).removesuffix(f" {GAP}").replace("; ", ", ")


def _gist(text: str) -> str:
    """A file or a log is worth remembering for a failure, and a message for the codes in it."""
    if len(text) <= _LONGEST_NOTE:
        return text
    if failure := find_failure(text):
        return failure
    found = find_identifiers(text) if len(text) <= _LONGEST_MESSAGE else ()
    has_code = any("/" not in name and "." not in name for name in found)
    return preview(text, _LONGEST_NOTE, len) if has_code else ""


def _as_note(text: str) -> str:
    return " ".join(visible(text).split()).encode(errors="replace").decode()
