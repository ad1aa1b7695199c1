"""Other chats with the same labels, so that voice is learnt from context, not style or content."""

import random
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from labelled_chats import Chat, Label, Turn
from msgspec.structs import replace
from pieces import Piece, joined, pieces_of

from memcomp.conversation import Message
from memcomp.frontend.voice.labels import NOTHING, PAST, TOPICS
from memcomp.ir.topics import FIELD_OF, PLAN

_FIRST_PERSON = re.compile(r"(?:i|im|ive|my|we|our)\b", re.I)
_FOREIGN_FIRST_PERSON = (
    re.compile(r"(?:ich|meine?|wir)\b", re.I),
    re.compile(r"(?:yo|soy|mis?|vivo|trabajo|tengo|estoy|me (?:llamo|mud|gust)\w*)\b", re.I),
)
_ORDER = re.compile(r"(?:always|never|from now on|please|use|keep|call|stop|don'?t)\b", re.I)
_OWN_SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))(?:i|im|ive|my|we)\b[^.!?\n]{8,}", re.I | re.M)
_BLAND_REPLIES = ("Noted.", "Noted.", "Sure.", "OK.", "Got it.", "Understood.", "Thanks.")
_PROPERLY = {
    **{
        word.replace("'", "").lower(): word for word in ("I", "I'm", "I've", "I'd", "he's", "she's")
    },
    **{
        f"{verb}nt": f"{verb}n't" for verb in ("do", "did", "does", "is", "ca", "wo", "have", "was")
    },
    "whats": "what's",
    "thats": "that's",
    "u": "you",
    "ur": "your",
    "pls": "please",
}
_OPENERS = (
    *("Hi! ", "Hi, ", "Hello! ", "Hello there! ", "Hey! ", "Hi there. ", "Good morning. "),
    *("Thanks. ", "Quick update: ", "Hello, ", "By the way, ", "Hi! So ", "Hey, ", "FYI, "),
)
_CLOSERS = (" Thanks!", " Thanks for your help.", " Nice to meet you.", " Any tips?", " Cheers.")
_WARM_REPLIES = (
    "Nice to meet you! How can I help?",
    "Noted! Anything else I can do?",
    "That sounds wonderful! Tell me more.",
    "Thanks for telling me. What would you like to do?",
    "Good to know. It often helps to plan ahead.",
)
_FOREIGN_REPLIES = ("OK.", "Alles klar.", "Notiert.", "Verstanden.", "Entendido.", "Anotado.")
_CHATTER = Label(0, 0, (TOPICS.index(NOTHING),), 0)
_ENDS = " \n.,;!?"


def whole_facts(chats: Sequence[Chat]) -> list[Piece]:
    """The clauses that may stand in any chat."""
    return [p for chat in chats for turn in chat for p in pieces_of(turn) if _is_whole_fact(p)]


def varied(
    chat: Chat, others: Sequence[Chat], facts: Sequence[Piece], chance: random.Random
) -> Chat:
    if chance.random() < 0.3:
        chat = [_with_other_facts(turn, facts, chance) for turn in chat]
    if chance.random() < 0.15 and chat[-1].message.role == "assistant":
        chat = chat[:-1]
    if chance.random() < 0.15:
        chat = [_bland(chance) if turn.message.role == "assistant" else turn for turn in chat]
    joining = chance.random()
    if joining < 0.08:  # real chats are longer, and change their subject
        chat = [*chance.choice(others), *chat]
    elif joining < 0.2:
        chat = [*plainly_stated(facts, chance), *chat]
    style = chance.choices([_tidy, _careless, _on_one_line, None], [35, 15, 7, 43])[0]
    return [style(turn) if style and turn.message.role == "user" else turn for turn in chat]


def plainly_stated(facts: Sequence[Piece], chance: random.Random) -> Chat:
    """Facts in tidy sentences and nothing else. In written chats, such turns are mostly pasted."""
    chat: Chat = []
    for _ in range(chance.choice((1, 1, 2))):
        pieces = [Piece(chance.choice(_OPENERS), _CHATTER, [])] * (chance.random() < 0.45)
        ending = ". "
        for left in reversed(range(chance.choice((1, 1, 2, 2, 3, 4)))):
            fact = chance.choice(facts)
            if ending == " ":
                fact = fact._replace(text=re.sub(r"^[A-HJ-Z]", lambda at: at[0].lower(), fact.text))
                fact = _changed(fact, str, before="and ")
            ending = "." if not left else " " if ending != " " and chance.random() < 0.3 else ". "
            pieces.append(fact._replace(text=fact.text.rstrip(_ENDS) + ending))
        pieces += [Piece(chance.choice(_CLOSERS), _CHATTER, [])] * (chance.random() < 0.15)
        replies = _WARM_REPLIES if chance.random() < 0.5 else _BLAND_REPLIES
        chat += [_tidy(joined(Message("user", ""), pieces)), _bland(chance, replies)]
    return chat if chance.random() < 0.6 else chat[::2]


def foreign_facts(chats: Sequence[Chat]) -> list[list[Piece]]:
    """Such clauses in German, and in Spanish."""
    named = [p for chat in chats for turn in chat for p in pieces_of(turn) if p.values]
    return [[p for p in named if opening.match(p.text)] for opening in _FOREIGN_FIRST_PERSON]


def plainly_stated_abroad(facts: Sequence[Piece], chance: random.Random) -> Chat:
    """In written chats, tidy foreign sentences are mostly exercises. They need not be."""
    chosen = chance.sample(facts, min(len(facts), chance.randint(1, 3)))
    pieces = (each._replace(text=each.text.rstrip(_ENDS) + ". ") for each in chosen)
    chat = [_tidy(joined(Message("user", ""), pieces)), _bland(chance, _FOREIGN_REPLIES)]
    return chat[: chance.randint(1, 2)]


def _bland(chance: random.Random, replies: Sequence[str] = _BLAND_REPLIES) -> Turn:
    return Turn(Message("assistant", chance.choice(replies)), [_CHATTER], [])


def _is_whole_fact(piece: Piece) -> bool:
    topics = [TOPICS[at] for at in piece.label.topics]
    if not topics or "\n" in piece.text.strip() or len(piece.text.split()) < 3:
        return False
    if FIELD_OF.get(topics[0]) == "instructions":
        return bool(_ORDER.match(piece.text))
    is_told = topics[0] in (PLAN, PAST) or (topics[0] in FIELD_OF and bool(piece.values))
    return is_told and bool(_FIRST_PERSON.match(piece.text))


def _with_other_facts(turn: Turn, facts: Sequence[Piece], chance: random.Random) -> Turn:
    def like(old: str, new: str) -> str:
        new = new.rstrip(_ENDS)
        new = new[0].upper() + new[1:] if old[0].isupper() else new
        return new + old[len(old.rstrip(_ENDS + '"')) :]

    def swapped(found: re.Match[str]) -> str:
        return like(found[0], chance.choice(facts).text) if chance.random() < 0.7 else found[0]

    def other(piece: Piece) -> Piece:
        if piece.label.voice:
            return piece._replace(text=_OWN_SENTENCE.sub(swapped, piece.text), values=[])
        if _is_whole_fact(piece) and chance.random() < 0.4:
            fact = chance.choice(facts)
            return fact._replace(text=like(piece.text, fact.text))
        return piece

    return joined(turn.message, map(other, pieces_of(turn)))


def _changed(piece: Piece, change: Callable[[str], str], before: str = "") -> Piece:
    """`change` is applied between the edges of the values, so that these can be kept."""
    edges = sorted({0, len(piece.text), *(at for a, b, _ in piece.values for at in (a, b))})
    text, moved = before, {0: len(before)}
    for start, end in pairwise(edges):
        text += change(piece.text[start:end])
        moved[end] = len(text)
    return Piece(text, piece.label, [(moved[a], moved[b], kind) for a, b, kind in piece.values])


def _tidy(turn: Turn) -> Turn:
    def spelt(text: str) -> str:
        return re.sub(r"[\w'’]+", lambda word: _PROPERLY.get(word[0], word[0]), text)

    turn = joined(turn.message, (_changed(piece, spelt) for piece in pieces_of(turn)))
    text = re.sub(
        r"(?:^|(?<=[.?!] ))[a-z]|\bi(?=['’])", lambda at: at[0].upper(), turn.message.content
    )
    return turn._replace(message=replace(turn.message, content=text + "." * text[-1:].isalnum()))


def _careless(turn: Turn) -> Turn:
    def typed(text: str) -> str:
        return re.sub(r"(?<=\w)['’](?=\w)", "", text.lower())

    turn = joined(turn.message, (_changed(piece, typed) for piece in pieces_of(turn)))
    return turn._replace(message=replace(turn.message, content=turn.message.content.rstrip(".")))


def _on_one_line(turn: Turn) -> Turn:
    text = turn.message.content.replace("\n", " ")
    return turn._replace(message=replace(turn.message, content=text))
