"""Puts one person's letter or CV into another chat, whose framing then says whose it is.

Else the networks learn the few thousand texts by heart, and nothing of the words around them.
"""

import random
import re
from collections.abc import Sequence

from labelled_chats import Chat, Label, Turn
from pieces import Piece, joined, part_of, pieces_of

from memcomp.frontend.voice.labels import TOPICS, VOICES
from memcomp.ir.topics import FIELD_OF

Document = list[Piece]

_QUOTED = Label(0, VOICES.index("quoted"), (), 0)
_LEAST_WORDS = 20
_FIRST_PERSON = re.compile(r"\b(?:I|my)\b", re.I)
_SALUTES = r"(?i:dear|hi|hello|hey|respected|to whom|good \w+|subject|from)\b"
_OPENING = re.compile(rf"(?!{_SALUTES})(?=.*\b[a-z]+ [a-z]).{{1,110}}(?<!,)\n\n")
_CLOSING = re.compile(r"\n\n(?=[a-z]|.*(?:\?|\b[a-z]+ [a-z])).{1,160}\Z")


def own_documents(chats: Sequence[Chat]) -> list[Document]:
    return [part_of(turn, *place) for chat in chats for turn in chat if (place := _own(turn))]


def with_another_document(turn: Turn, documents: Sequence[Document], chance: random.Random) -> Turn:
    own, text = _own(turn), turn.message.content
    place = own or _quoted(turn)
    if not place or not documents:
        return turn
    document = chance.choice(documents)
    if not own:
        document = [Piece("".join(piece.text for piece in document), _QUOTED, [])]
    before, after = part_of(turn, 0, place[0]), part_of(turn, place[1], len(text))
    return joined(turn.message, [*before, *document, *after])


def _own(turn: Turn) -> tuple[int, int] | None:
    """Where the speaker's own text lies between the lines that they typed around it."""
    text = turn.message.content
    opening, closing = _OPENING.match(text), _CLOSING.search(text)
    start, end = opening.end() if opening else 0, closing.start() if closing else len(text)
    if any(label.voice for label in turn.labels) or not _is_a_text(text[start:end]):
        return None
    if "?" in text[start:end] or not ("\n" in text or text[0].isupper()):
        return None
    topics = [piece.label.topics[0] for piece in part_of(turn, start, end)]
    return (start, end) if sum(TOPICS[at] in FIELD_OF for at in topics) > 1 else None


def _quoted(turn: Turn) -> tuple[int, int] | None:
    for piece in pieces_of(turn):
        if piece.label.voice == _QUOTED.voice and _is_a_text(piece.text):
            return piece.label.start, piece.label.start + len(piece.text.rstrip())
    return None


def _is_a_text(text: str) -> bool:
    return len(text.split()) >= _LEAST_WORDS and bool(_FIRST_PERSON.search(text))
