"""Parts a reasoning model's thoughts from its answer."""

import json
import re

from msgspec.structs import replace

from memcomp.llm.chat import Reply

_NAMES = ("think", "thinking", "thought", "reasoning", "seed:think")
_CLOSING_OF = {
    **{f"<{name}>": f"</{name}>" for name in _NAMES},
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|channel|>final<|message|>",
}
# Of gpt-oss's markers, that one word remains where a server drops special tokens.
_TAG = re.compile("|".join(map(re.escape, [*_CLOSING_OF, *_CLOSING_OF.values(), "assistantfinal"])))


def without_thoughts(reply: Reply, source: str = "") -> Reply:
    """A closing tag alone ends thoughts that the chat template began in the prompt.

    `source` is what the model read. A tag that stands there may be a quotation in the answer.
    """
    text = reply.text
    if not _TAG.search(text) or _is_json(text):
        return reply
    answer, start, awaited = "", 0, ""
    for tag in _TAG.finditer(text):
        before, after = text[start : tag.start()], text[tag.end() :]
        if awaited:
            if tag[0] != awaited:
                continue
        elif tag[0] in source and f"{answer}{before}".strip() and not after.startswith("\n"):
            continue
        else:
            answer = answer + before if tag[0] in _CLOSING_OF else ""
        start, awaited = tag.end(), _CLOSING_OF.get(tag[0], "")
        if not awaited and not answer.strip() and _is_json(after):
            break  # any further tag is within a string
    if not start:
        return reply
    answer = (answer if awaited else answer + text[start:]).strip()
    has_thought = bool(awaited) or _TAG.sub("", text).strip() != answer
    return replace(reply, text=answer, thought=reply.thought or has_thought)


def open_thought(prompt: str) -> tuple[str, str]:
    """The tag with which a chat template has left a thought open, and its closing one."""
    ending = prompt.rstrip()
    return next((tags for tags in _CLOSING_OF.items() if ending.endswith(tags[0])), ("", ""))


def _is_json(text: str) -> bool:
    try:
        json.loads(text.strip().removeprefix("```json").strip("`"))
    except (ValueError, RecursionError):
        return False
    return True
