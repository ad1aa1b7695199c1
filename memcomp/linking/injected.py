"""Takes a memory out of a conversation into which it was put, so that it is not learnt twice.

A diary, an agenda or minutes can have the layout of a memory, so layout alone proves nothing.
"""

import re
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from memcomp.conversation import Conversation
from memcomp.ir.topics import FIELDS
from memcomp.language.english.verbs import PRESENT_FORMS, is_past
from memcomp.language.foreign import labels
from memcomp.render.profile import NOTES, OPEN_ITEMS, PROFILE

FRAME_TAG = "memcomp-memory"

_ROLES = frozenset(name for each in ("en", "es", "de", "zh", "ja") for name in labels(each)[:3])
_FRAME = re.compile(rf"<({FRAME_TAG}|(?:user[-_])?memor(?:y|ies))>((?:(?!<\1>).)*?)</\1>", re.S)
_CODE = re.compile(r"(```|~~~).*?(?:\1|\Z)|`[^`\n]+`", re.S)
_TAG = re.compile(r"</?[A-Za-z?][^<>]*>")
_IN_MARKUP_OR_LITERAL = re.compile(r"""(?:[=(,] *[a-z]?["']+|(?<!memory)>)\s*\Z""")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|me|[Ii]ch|[Mm]eine?|[Yy]o|[Mm]is?)\b|我|私")
_OF_THE_USER = re.compile(r"\b(?:user|usuario|nutzer)\b|用户|ユーザー", re.I)
_DAY = r"(?:\d\d?\.? (?:de )?[^\W\d]+(?: (?:de )?\d{4})?|(?:\d{4}年)?\d\d?月\d\d?日)(?: \[\d+\])?"
_LINE = re.compile(r"^ ?([^\s:：][^:：\n]{0,59})(?:: |：)(.*)", re.M)
_SPEAKER = rf" [^\s:][^:\n]{{0,59}}: |(?:{'|'.join(sorted(_ROLES))})(?:: |：)"
# The notes style: days, and under each a line for each speaker, indented by one space.
_ONE_DAY = rf"{_DAY}(?:\n(?:{_SPEAKER}).*)+"
_DATED_NOTES = re.compile(rf"(?<!\S){_ONE_DAY}(?:\n{_ONE_DAY})*(?:\nSources: \[1\].*)?")
# The profile style opens with a line for each field. Its dated notes are in the notes style.
_OPEN_ITEMS = rf"{OPEN_ITEMS}(?:\n \S.*)+"
_PROFILE = re.compile(
    rf"(?<!\S){PROFILE}(?:\n (?:[^:\n]{{1,60}}, )?\w+: .*)+(?:\n{_OPEN_ITEMS})?"
    rf"(?:\n{NOTES}(?:\n{_ONE_DAY}|\n(?:{_SPEAKER}).*)+)?"
    rf"|(?<!\S){OPEN_ITEMS}(?:\n \S.* \({_DAY}\)$)+(?:\n{NOTES}(?:\n{_ONE_DAY})+)?",
    re.M,
)
_FIELD = re.compile(r"^ (?:[^:\n]{1,60}, )?(\w+): ", re.M)
_SINCE = re.compile(rf" \({_DAY}\)$", re.M)
_YEAR = re.compile(r"\d{4}")
# Without a day, it is known by a row of notes that have no subject.
_BARE_NOTES = re.compile(
    r"(?<!\S)(?<!\n )User: (?:name is|[a-z]+(?:s|ed)) (?=[^?\n]{1,200}; [a-z]).*"
)
_BETWEEN_NOTES = re.compile(r"; |；")
_MARKS = re.compile(r" ?(?:\[\d+\]|\([^()]*\))")
_SUBJECT_IS = re.compile(r"(?:[\w'-]+ ){1,3}?(?:is|are|has|was) ")
_SHORTEST_LINE = 24


@dataclass(frozen=True, slots=True)
class _Known:
    lines: list[str]
    notes: frozenset[str]
    speakers: frozenset[str] | None
    fields: frozenset[str]


def without_injected(
    conversation: Conversation,
    stored_text: str = "",
    speakers: Collection[str] | None = None,
    fields: Collection[str] = (),
) -> Conversation:
    """A memory is known by its frame, by its notes, or by being a line of `stored_text`.

    `speakers` are all who have a name in the user's conversations, if that is known.
    `fields` names those that a team has added to the profile.
    """
    lines = {line.strip() for line in stored_text.splitlines()}
    stored = _LINE.findall(stored_text)
    known = _Known(
        sorted((line for line in lines if len(line) >= _SHORTEST_LINE), key=len, reverse=True),
        frozenset(note for _, said in stored for note in _notes(said)),
        None if speakers is None else _ROLES.union(speakers, (name for name, _ in stored)),
        frozenset((*FIELDS, *fields, *_FIELD.findall(stored_text))),
    )
    messages = []
    for message in conversation.messages:
        text = message.content
        if message.role != "system":  # which gives no units anyway
            text = _cut(text, known)
        messages.append(message if text == message.content else replace(message, content=text))
    return replace(conversation, messages=tuple(messages))


def _cut(text: str, known: _Known) -> str:
    if "</" in text:
        code = [edge for found in _CODE.finditer(text) for edge in found.span()]
        text = _FRAME.sub(lambda found: "" if _is_frame(found, code, known) else found[0], text)
    if "\n" in text:
        text = _PROFILE.sub(lambda found: "" if _is_profile(found[0], known) else found[0], text)
        text = _DATED_NOTES.sub(lambda found: "" if _is_memory(found[0], known) else found[0], text)
    for line in known.lines:
        text = text.replace(line, "")
    if "User: " in text and not _is_dialogue(text):
        text = _BARE_NOTES.sub("", text)
    return text


def _is_frame(found: re.Match[str], code: list[int], known: _Known) -> bool:
    """Applications wrap a memory in `<memory>`, and so do configurations and users' own files."""
    content, start = _TAG.sub(" ", found[2]), found.start()
    if found[1] == FRAME_TAG or any(note in content for note in known.notes if " " in note):
        return True
    if bisect_right(code, start) % 2 or _FIRST_PERSON.search(content):
        return False
    if _OF_THE_USER.search(content) and len(content.split()) > 1:
        return True
    is_prose = sum(word.strip(".,;:").isalpha() for word in content.split()) >= 3
    return is_prose and not _IN_MARKUP_OR_LITERAL.search(found.string[max(0, start - 80) : start])


def _is_profile(block: str, known: _Known) -> bool:
    if block.startswith(PROFILE) and known.fields.isdisjoint(_FIELD.findall(block)[:1]):
        return False
    notes = (note for _, said in _LINE.findall(block) for note in _notes(said))
    return bool(_SINCE.search(block)) or not known.notes.isdisjoint(notes)


def _is_memory(listing: str, known: _Known) -> bool:
    """Either the store has its notes, or it has terse notes on the user's own speakers alone."""
    lines = [(name, said) for name, said in _LINE.findall(listing) if name != "Sources"]
    notes = [note for _, said in lines for note in _notes(said)]
    if "\nSources: [1]" in listing or 2 * sum(note in known.notes for note in notes) > len(notes):
        return True
    if known.speakers is not None and not known.speakers.issuperset(name for name, _ in lines):
        return False
    if not _YEAR.search(listing.partition("\n")[0]):
        return False
    if any(said.rstrip().endswith((".", "?", "!", "。", "？")) for _, said in lines):
        return False
    is_english = not any(name in _ROLES - {*labels("en")[:3]} for name, _ in lines)
    return not is_english or 2 * sum(map(_is_terse, notes)) >= len(notes)


def _is_terse(note: str) -> bool:
    """Whether it opens as a note does: with its verb, or as "sister Ana is a nurse"."""
    word = note.partition(" ")[0]
    if not word.islower() or _FIRST_PERSON.match(note) or word in ("i", "you", "it", "this"):
        return False
    return word in PRESENT_FORMS or is_past(word) or bool(_SUBJECT_IS.match(f"x {note}"))


def _is_dialogue(text: str) -> bool:
    """Whether "User" is one of several who speak line by line, as in a ticket or a use case."""
    lines = [_LINE.match(line) for line in text.splitlines()]
    return any(
        one and other and one[1] == "User" and other[1] not in _ROLES
        for one, other in pairwise(lines)
    )


def _notes(said: str) -> list[str]:
    return [note for each in _BETWEEN_NOTES.split(said) if (note := _MARKS.sub("", each).strip())]
