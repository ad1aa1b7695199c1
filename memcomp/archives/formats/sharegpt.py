"""ShareGPT: `conversations` of `from` and `value`, some still wrapped in the page's HTML."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from memcomp.archives.formats import chat
from memcomp.archives.messages import is_message_list, without_blanks
from memcomp.archives.reading import Reading
from memcomp.archives.records import Origin, Record, complete
from memcomp.archives.values import Json, as_dict, as_str, unwrap_json

_WRAPPED = re.compile(
    r"""\s*(?:\d+ / \d+\s*)?<div[^<>]*\bclass=\\?["'][^<>]*>.*</div>\s*(?:\d+ / \d+\s*)?""",
    re.DOTALL,
)
_PAGE_CLASS = re.compile(r"markdown|prose|whitespace-pre-wrap")
_BRANCH_COUNTER = re.compile(r"\A\s*\d+ / \d+\s*|^\d+ / \d+\s*\Z", re.MULTILINE)
_PARAGRAPHS = frozenset(("p", "div", "ul", "ol", "table", "blockquote", "h1", "h2", "h3", "h4"))


def matches(record: Json) -> bool:
    if "conversations" not in record or record.get("messages"):
        return False
    turns = unwrap_json(record["conversations"])
    return not turns or (is_message_list(turns) and not chat.matches(as_dict(turns[0])))


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    turns = [_unwrap_page(turn) for turn in unwrap_json(record["conversations"]) or ()]
    messages = without_blanks(chat.read_record(record, turns, reading))
    yield complete(messages, *chat.identify(record, reading), "sharegpt", origin)


def _unwrap_page(turn: Any) -> Any:
    """Only the page's own wrapper is converted: other angle brackets are what someone wrote."""
    value = as_str(as_dict(turn).get("value"))
    if not _PAGE_CLASS.search(value[:300]) or not _WRAPPED.fullmatch(value):
        return turn
    parser = _PageText()
    parser.feed(value.replace("<![", "&lt;!["))  # html.parser asserts on unknown marked sections
    parser.close()
    text = re.sub(r"\n{3,}", "\n\n", "".join(parser.pieces))
    return turn | {"value": _BRANCH_COUNTER.sub("", text).strip()}


class _PageText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = 0
        self._block_start: int | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("button", "svg", "script", "style"):
            self._hidden += 1
        elif tag == "pre":
            self.pieces.append("\n\n```\n")
            self._block_start = len(self.pieces)
        elif tag == "code" and self._block_start is not None:
            del self.pieces[self._block_start :]  # the bar with the language and "Copy code"
        elif self._block_start is None:
            self.pieces.append({"li": "\n- ", "br": "\n", "tr": "\n", "code": "`"}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("button", "svg", "script", "style"):
            self._hidden = max(0, self._hidden - 1)
        elif tag == "pre":
            self.pieces.append("\n```\n\n")
            self._block_start = None
        elif self._block_start is None:
            ending = {"td": " | ", "th": " | ", "code": "`"}.get(tag, "")
            self.pieces.append("\n\n" if tag in _PARAGRAPHS else ending)

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data)
