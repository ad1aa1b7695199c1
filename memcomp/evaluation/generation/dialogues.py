"""Stage 3: a chat of three to five rounds from each entry, in which every fact has its turn."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from memcomp.evaluation.generation import plan
from memcomp.evaluation.generation.design import Design
from memcomp.evaluation.generation.records import Character, Dialogue, Entry, Fact
from memcomp.evaluation.generation.tasks import (
    Task,
    list_of,
    object_of,
    require,
    require_short,
    says,
    share_said,
)
from memcomp.frontend.model.replies import TEXT
from memcomp.frontend.model.support import drops_negation

MIN_ROUNDS, MAX_ROUNDS = 3, 5

INSTRUCTIONS = """\
You turn a diary entry into a chat between its writer and an AI assistant on the same day, from a \
brief in JSON. Reply with JSON, in English: "rounds", as many as the brief says, each with what \
the user writes and what the assistant answers, in one to three natural sentences each.
The user names the occasion, and tells each of the "facts" with its "words" exactly as they are, \
spread over the rounds. They add no other names, places or dates. If there is anything to \
"recall", the user also thinks back to it as something long past, naming its occasion and its \
words in the same message. The assistant knows only what the user has said so far."""


class Point(Struct, frozen=True, omit_defaults=True):
    statement: str
    words: str
    occasion: str = ""


class Brief(Struct, frozen=True):
    name: str
    personality: str
    day: date
    entry: str
    occasion: str
    rounds: int
    facts: tuple[Point, ...]
    recall: tuple[Point, ...]


class Round(Struct, frozen=True):
    user: str
    assistant: str


class Draft(Struct, frozen=True):
    rounds: tuple[Round, ...]


def tasks(
    design: Design, character: Character, entries: Sequence[Entry]
) -> Iterator[Task[Draft, Dialogue]]:
    retellings = plan.retellings(design, entries)
    for entry in entries:
        retold = [(old, _looking_back(fact)) for old, fact in retellings.get(entry.number, ())]
        drawn = plan.draw(design.seed, entry.user_id, entry.number).randint(MIN_ROUNDS, MAX_ROUNDS)
        # About two facts a message at most.
        rounds = min(MAX_ROUNDS, max(drawn, (len(entry.facts) + len(retold) + 1) // 2))
        brief = Brief(
            *(character.name, character.personality, entry.day, entry.text, entry.occasion, rounds),
            tuple(Point(fact.statement, fact.words) for fact in entry.facts),
            tuple(Point(fact.statement, fact.words, old.occasion) for old, fact in retold),
        )
        one = object_of(user=TEXT, assistant=TEXT)
        schema = object_of(rounds=list_of(one, rounds))
        accept = partial(_accept, entry, retold)
        yield Task(INSTRUCTIONS, brief, Draft, schema, 220 * rounds, accept)


def bears_out(dialogue: Dialogue, entry: Entry) -> bool:
    """Whether each fact is still where it was, in a dialogue that may have been edited."""
    said = dict(enumerate(dialogue.turns))
    return all(says(said.get(dialogue.told.get(f.fact_id, -1), ""), f.words) for f in entry.facts)


def _looking_back(fact: Fact) -> Fact:
    """What was "yesterday" then must now be given its date."""
    if fact.kind != "dates":
        return fact
    dated = re.sub(re.escape(fact.words), f"on {fact.answer}", fact.statement, flags=re.IGNORECASE)
    return replace(fact, statement=dated, words=fact.answer)


def _accept(entry: Entry, retold: Sequence[tuple[Entry, Fact]], draft: Draft) -> Dialogue:
    turns = tuple(text.strip() for each in draft.rounds for text in (each.user, each.assistant))
    is_whole = MIN_ROUNDS <= len(draft.rounds) <= MAX_ROUNDS and all(turns)
    require(is_whole, "shape", "Write three to five rounds, and leave no message empty.")
    require_short("each message", 600, *turns)
    require(len(set(turns[::2])) == len(draft.rounds), "repeated", "Do not repeat a message.")
    is_named = share_said(" ".join(turns[::2]), entry.occasion) >= 0.5
    require(is_named, "unsupported", f"The user must name {entry.occasion}.")
    told = {fact.fact_id: _turn_of(fact, turns) for fact in entry.facts}
    again = {fact.fact_id: _turn_of(fact, turns, old.occasion) for old, fact in retold}
    return Dialogue(entry.user_id, entry.number, entry.day, entry.period, turns, told, again)


def _turn_of(fact: Fact, turns: Sequence[str], occasion: str = "") -> int:
    """The user's turn that bears the fact out best."""
    holding = [at for at, text in enumerate(turns) if says(text, fact.words)]
    own = [
        at
        for at in holding
        if at % 2 == 0
        and (not occasion or share_said(turns[at], occasion) >= 0.5)
        and not drops_negation(fact.words, turns[at])
    ]
    together = f", together with {occasion}" if occasion else ""
    require(own, "unsupported", f'The user must say "{fact.words}"{together}.')
    is_first = holding[0] % 2 == 0 or fact.kind == "dates"  # "How was today?" gives nothing away
    require(is_first, "leak", f'The assistant cannot know "{fact.words}" before it is told.')
    return max(own, key=lambda at: share_said(turns[at], fact.statement))
