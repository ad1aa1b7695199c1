"""Moves large tool results to files, and leaves their previews."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from memcomp.frontend.previews import preview
from memcomp.frontend.previews.identifiers import focus_terms
from memcomp.offloading.exchanges import Exchange, exchanges
from memcomp.offloading.files import OffloadFiles, encode, handle_of
from memcomp.offloading.markers import result_handle, result_stand_in
from memcomp.offloading.messages import Turn, in_its_form, read_content, readable, with_result
from memcomp.offloading.options import OffloadOptions
from memcomp.offloading.unbinding import unbind
from memcomp.tokens import Tokenizer

_MARKER_TOKENS = 64
_FOCUS_TURNS = 10
_FOCUS_CHARACTERS = 8000
# Another tokenizer must find the stand-in shorter too.
_WORTHWHILE_SHARE = 0.75


def compact(
    messages: Sequence[Any],
    turns: Sequence[Turn],
    older: int,
    files: OffloadFiles,
    options: OffloadOptions,
    tokenizer: Tokenizer,
) -> tuple[list[Any], list[str]]:
    """The messages with the large results among the first `older` replaced, and their handles."""
    compacted, handles, focus = list(messages), [], task_focus(turns)
    moved: list[tuple[Exchange, Callable[[str | None], str]]] = []
    for exchange in exchanges(turns[:older]):
        result, text = exchange.result, exchange.result.content.text
        tokens = result.content.tokens(tokenizer)
        is_large = tokens > options.max_tool_message_tokens
        if not is_large or result.form == "fixed" or result_handle(result):
            continue
        handle = handle_of(*encode("content", result.value))
        room = max(0, options.max_tool_message_tokens - _MARKER_TOKENS)
        limit = min(options.preview_tokens, room, tokens // 3)
        shown = "(as above)" if handle in handles else preview(text, limit, tokenizer.count, focus)
        stand_in = partial(result_stand_in, handle, result, tokens, shown)
        left = read_content(in_its_form(result, stand_in(None)))
        if left.tokens(tokenizer) <= _WORTHWHILE_SHARE * tokens:
            handles.append(files.put("content", result.value))
            moved.append((exchange, stand_in))
    if not moved:
        return compacted, []
    following = moved[0][0].answered + 1
    unbound = unbind(messages[following:], [exchange.result.value for exchange, _ in moved])
    compacted[following:] = unbound.messages
    for number, (exchange, write) in enumerate(moved):
        value = in_its_form(exchange.result, write(None if number else unbound.handle))
        place = exchange.answered
        compacted[place] = with_result(compacted[place], exchange.result, value)
    unbound.save(files)
    return compacted, list(dict.fromkeys(handles))


def task_focus(turns: Sequence[Turn]) -> frozenset[str]:
    """The terms of what the user asked for, and of what the agent is busy with now."""
    texts = [turn.content.text for turn in turns if turn.role == "user"]
    latest = [turn for turn in turns if turn.role == "assistant"][-_FOCUS_TURNS:]
    texts += [turn.content.text for turn in latest]
    calls = (call for turn in latest for call in turn.calls)
    texts += [readable(call.arguments).replace("\\n", " ") for call in calls]
    return focus_terms(text[:_FOCUS_CHARACTERS] for text in texts)
