"""Messages to the raw IR: one unit a clause, filler included, so that passes can remark on it.

Voice and topic are heard in the turns around a message. Its notes are then made from it alone,
and whatever else takes two turns to understand is left to the passes.
"""

import re
from collections.abc import Sequence
from functools import cache

from memcomp.collector import collector_paused
from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded.assistant import read_assistant_turn
from memcomp.frontend.embedded.episodes import add_episodes
from memcomp.frontend.embedded.other_languages import read_foreign_turn
from memcomp.frontend.embedded.people import read_person_turn
from memcomp.frontend.embedded.speakers import add_speakers, audiences, speaker_id
from memcomp.frontend.embedded.tools import describe_call, describe_result
from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.stretches import hear_sittings
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.language.clause import Clause
from memcomp.language.detect import detect_language

_ASSISTANT_FACTS = 120  # shared among its turns: a long conversation has no room for more
_QUESTION_REACH = 80  # characters from the end of a turn
_FRAMING_TURNS = 6
_SAMPLE_CHARACTERS = 4000
_SURE_CHARACTERS = 60  # a shorter message in Latin letters takes the conversation's language
_ONLY_ENGLISH = re.compile(r"\b(?:the|and|with|my|you|what|how|this|have|i'm|i (?:am|live|work))\b")


def lower(conversation: Conversation) -> Memory:
    """The raw IR of a sanitized conversation."""
    return lower_more(Memory(), conversation.messages, first_turn=0)


@collector_paused()
def lower_more(
    memory: Memory, messages: Sequence[Message], first_turn: int, before: Sequence[Message] = ()
) -> Memory:
    """`memory` with the units of further sanitized messages, numbered from `first_turn`.

    `before` are the last turns that it already holds.
    """
    language = memory.language if memory.units else _main_language(messages)
    entities = add_speakers(memory.entities, messages, first_turn, language)
    listeners = audiences(entities)
    units = list(memory.units)
    replies = sum(len(entity.turns) for entity in entities if entity.kind == "assistant")
    facts_a_turn = max(1, _ASSISTANT_FACTS // max(1, replies))
    tools: dict[str | None, str] = {}
    episodes = add_episodes(memory.episodes, messages, first_turn)
    heard = _heard(before, messages, [turn - first_turn for turn in episodes])
    window = [*before, *messages]
    is_alone = not first_turn and all(map(_is_bare_text, messages))
    for turn, (message, spans) in enumerate(zip(messages, heard, strict=True), first_turn):
        if message.role == "system":
            continue
        speaker, spoken = speaker_id(message), language
        if message.role == "tool":
            tool = message.name or tools.get(message.tool_call_id, "")
            clauses = describe_result(message.content, tool)
        else:
            spoken = _language_of(message.content, language)
            audience, at = listeners[speaker], turn - first_turn + len(before)
            earlier = window[max(0, at - _FRAMING_TURNS) : at]
            if spoken != "en":
                spans = [] if is_alone or message.pin else spans
                clauses = read_foreign_turn(message, spoken, spans, earlier)
            elif message.role == "assistant" and not message.pin:
                clauses = read_assistant_turn(message.content, audience, facts_a_turn)
            else:
                is_answer = any("?" in each.content[-_QUESTION_REACH:] for each in earlier[-1:])
                clauses = read_person_turn(message, spans, audience, is_alone, is_answer)
            if message.pin and all(not NOISE.isdisjoint(each.tags) for each in clauses):
                clauses = [Clause(" ".join(message.content.split()), frozenset())]
            clauses += map(describe_call, message.tool_calls)
            tools.update((call.id, call.name) for call in message.tool_calls)
        said = message.timestamp.date() if message.timestamp else None
        for place, clause in enumerate(clauses):
            if not clause.text.strip():
                continue
            units.append(
                Unit(
                    f"u{turn}.{place}",
                    "event" if clause.is_event else "fact",
                    speaker,
                    clause.text,
                    (turn,),
                    predicate=clause.predicate,
                    object=clause.object,
                    negated=clause.negated,
                    modality=clause.modality,
                    said=said,
                    short=clause.short,
                    tags=_in_order(clause.tags | {"pinned"} if message.pin else clause.tags),
                    language="" if spoken == language else spoken,
                    voice=clause.voice,
                    topics=clause.topics,
                    value=clause.value,
                    ended=clause.ended,
                )
            )
    return Memory(entities, tuple(units), language, episodes)


def _heard(
    before: Sequence[Message], messages: Sequence[Message], episodes: Sequence[int]
) -> list[list[Heard]]:
    """Where there are no times, an episode's start is no sign that a game has ended."""
    pauses = [len(before) + turn for turn in episodes if turn > 0 and messages[turn].timestamp]
    return hear_sittings([*before, *messages], pauses)[len(before) :]


def _is_bare_text(message: Message) -> bool:
    return message.role == "user" and not message.name and not message.timestamp


@cache
def _in_order(tags: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(tags))


def _main_language(messages: Sequence[Message]) -> str:
    spoken = [each for each in messages if each.role == "user"]
    spoken = spoken or [each for each in messages if each.role == "assistant"]
    step = max(1, len(spoken) // 20)
    sample = "\n".join(each.content[:400] for each in spoken[::step])
    return detect_language(sample[:_SAMPLE_CHARACTERS]) if sample.strip() else "en"


def _language_of(text: str, usual: str) -> str:
    sample = text[:400]
    if sample.isascii() and (usual == "en" or len(sample) < _SURE_CHARACTERS):
        is_english = usual == "en" or (
            _ONLY_ENGLISH.search(sample.lower()) and detect_language(sample) == "en"
        )
        return "en" if is_english else usual
    detected = detect_language(sample)
    sure = len(sample) >= _SURE_CHARACTERS or (
        detected in ("zh", "ja") and usual not in ("zh", "ja")
    )
    return detected if sure else usual
