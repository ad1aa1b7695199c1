"""A person's English message to tagged notes, one a clause."""

import re

from msgspec import Struct

from memcomp.language.clause import Clause
from memcomp.language.english import grammar, stance, verbs, vocabulary
from memcomp.language.english.claims import read_claim
from memcomp.language.english.clauses import (
    has_verb,
    is_question,
    says_something,
    split_clauses,
    strip_closers,
    strip_openers,
)
from memcomp.language.english.condense import condense
from memcomp.language.english.questions import describe_request
from memcomp.language.english.sentences import split_sentences
from memcomp.language.english.shorten import shorten
from memcomp.language.english.words import (
    AUXILIARY,
    FUNCTION,
    KIN,
    LIGHT,
    NEGATION,
    PAST,
    PRESENT,
    TIME,
    Words,
    join_words,
    split_words,
    word,
)

_FIRST_PERSON = grammar.word_set(
    "i me my we us our myself mine i'm i've i'll i'd we're we've we'll"
)
_SECOND_PERSON = grammar.word_set("you your yours yourself")
_POINTING_SUBJECTS = grammar.word_set(
    "it it's they they're he he's she she's that's its their his her"
)
_POINTING_OBJECTS = grammar.word_set("it them him her there one ones that this those these")
_PLEASANTRY = re.compile(
    r"""(?:(?:it(?:\ is|\ was|\ is\ been)?\ )?(?:so\ )?(?:nice|good|great|glad|lovely|happy|sorry)
            \ (?:to\ )?(?:meet|see|hear|talk|chat|catch|you\b)
        |(?:i\ )?hope\ (?:you|all|everything|things)|good\ (?:luck|morning|evening|night|afternoon)
        |take\ care|(?:talk|speak|see|catch)\ (?:to\ )?(?:you|soon|later)|have\ (?:a|an|fun)\b(?:\ (?:good|great|nice|wonderful|lovely))
        |(?:it\ is\ )?been\ (?:a\ while|ages|so\ long)|long\ time|let\ me\ know|keep\ (?:it\ up|up\ the|me\ posted)
        |i\ will\ (?:keep\ you|let\ you\ know)|(?:i\ )?appreciate\ (?:you|your|it|the)\b
        |how\ (?:are|have)\ (?:you|things)|(?:i\ am\ )?here\ for\ you|best\ regards|kind\ regards)""",
    re.X,
)
_THANKS = grammar.word_set("thanks thank thx congrats congratulations")
_CORRECTION = re.compile(
    r"\b(?:actually|correction|i meant?|my (?:mistake|bad)|instead|make (?:that|it))\b", re.I
)
_GENERALISATION = re.compile(r"it's (?:been |always |like )*(?:\w+ )?(?:to|how|when|that|what)\b")


class Audience(Struct, frozen=True):
    """Whom a message is for: `name` stands in for "you" where there is exactly one listener."""

    people: frozenset[str] = frozenset()  # lower-case names and nicknames used to address them
    name: str = ""
    is_assistant: bool = False


def analyse(text: str, audience: Audience) -> list[Clause]:
    clauses: list[Clause] = []
    for sentence in split_sentences(text):
        clauses += analyse_sentence(sentence, audience)
    return clauses


def analyse_sentence(sentence: str, audience: Audience) -> list[Clause]:
    asks = "?" in sentence[-4:]
    tags: set[str] = set()
    if pin := stance.PIN_REQUEST.match(sentence):
        rest = sentence[pin.end() :]
        reminisces = asks and not re.match(r"(?i)\W*(?:can|could|will)", sentence)
        if rest and not reminisces and not rest.startswith(("time ", "day ", "night ")):
            sentence, asks = rest, False
            tags.add("pinned")
    words = split_words(sentence)
    opened = strip_openers(words, audience.people)
    reply = _yes_or_no(words, len(words) - len(opened))
    if not says_something(opened) and not asks and not tags and not _states_taste(opened):
        greets = words and words[0].key in vocabulary.INTERJECTIONS
        return [Clause(sentence, frozenset({"greeting" if greets else "filler", *reply}))]
    if audience.is_assistant and stance.is_standing_instruction(join_words(opened)):
        order = join_words(
            [each for each in strip_closers(opened, audience.people) if each.key != "please"]
        )
        return [
            Clause(
                f"instruction: {order[:1].lower()}{order[1:]}", frozenset({"instruction", *tags})
            )
        ]
    if _CORRECTION.search(sentence):
        tags.add("correction")
    parts = split_clauses(words)
    clauses = []
    for part in parts:
        last = part is parts[-1]
        if clause := _read_clause(part, audience, {*tags, *reply}, asks and last):
            clauses.append(clause)
            reply = ()
    return clauses


def _yes_or_no(words: Words, opening: int) -> tuple[str, ...]:
    keys = {each.key for each in words[: min(opening, 3)]}
    if keys & vocabulary.DENIALS and "oh" not in keys:
        return () if keys & vocabulary.AFFIRMATIONS else ("denial",)
    if keys & vocabulary.AFFIRMATIONS and not any(each.classes & NEGATION for each in words[:4]):
        return ("affirmation",)
    return ()


def _states_taste(words: Words) -> bool:
    return bool(words) and words[0].key == "i" and any(each.key == "like" for each in words[1:4])


def _read_clause(part: Words, audience: Audience, tags: set[str], asks: bool) -> Clause | None:
    words = strip_closers(strip_openers(part, audience.people), audience.people)
    if not words:
        return None
    if asks or is_question(words) or _wonders(words):
        if audience.is_assistant and says_something(words):
            request = describe_request(words)
            personal = any(each.key in ("my", "our") for each in words)
            return Clause(request, frozenset({"request", *tags, *(("self",) if personal else ())}))
        return Clause(join_words(words) + "?", frozenset({"question", *tags}))
    thanks = any(each.key in _THANKS for each in part[: len(part) - len(words) + 1][:4])
    if (thanks and words[0].key in ("for", "on", "you")) or (
        "pinned" not in tags and _PLEASANTRY.match(" ".join([each.key for each in words[:7]]))
    ):
        return Clause(join_words(part), frozenset({"greeting", *tags}))
    if not says_something(words) and "pinned" not in tags and not _states_taste(words):
        return Clause(join_words(words), frozenset({"filler", *tags}))
    if words[0].key == "which":
        words = [word("it"), *words[1:]]
    if words[0].key == "because" and part[0].key in ("because", ","):
        tags.add("dependent")
    return make_note(words, audience, tags)


def _wonders(words: Words) -> bool:
    return len(words) > 5 and words[2].key == "wondering" and words[4].key == "you"


def make_note(words: Words, audience: Audience, tags: set[str]) -> Clause:
    spoken = {each.key for each in words}
    note, own, time_words = condense(words)
    note = note or words
    keys = {each.key for each in note}
    if own:
        tags.add("own")
    if own or not spoken.isdisjoint(_FIRST_PERSON):
        tags.add("self")
    if not spoken.isdisjoint(_SECOND_PERSON):
        tags.add("addressed")
        if audience.name:
            note = _name_listener(note, audience.name)
    text = join_words(note)
    if not own and not has_verb(words):
        tags.add("order" if _is_order(words) else "fragment")
    elif not own and _is_order(words):
        tags.add("order")
    if _GENERALISATION.match(text):
        tags.add("generic")
    elif _points_back(note, own):
        tags.add("anaphoric")
    if stance.is_preference(keys):
        tags.add("preference")
    if stance.is_about_health(keys) and ("self" in tags or "anaphoric" in tags):
        tags.add("health")
    modality = stance.modality(keys, text)
    negated = any(each.classes & NEGATION for each in note)
    predicate, value = "", ""
    if modality == "actual" and not negated and "anaphoric" not in tags:
        predicate, value = read_claim(text)
    if predicate and not spoken.isdisjoint(("also", "another", "second")):
        tags.add("additional")
    shorter = None if tags & {"health", "pinned"} else shorten(note, own, time_words)
    return Clause(
        text,
        frozenset(tags),
        short=join_words(shorter) if shorter else "",
        negated=negated,
        modality=modality,
        is_event=_is_event(note, own),
        predicate=predicate,
        object=value,
    )


def _is_order(words: Words) -> bool:
    first = words[0]
    if first.key in ("let", "do", "be"):
        return True
    base = first.classes & PRESENT and not first.key.endswith("s")
    return bool(base and len(words) > 1 and not words[1].classes & AUXILIARY)


def _points_back(note: Words, own: bool) -> bool:
    """Whether the note holds a pronoun that nothing earlier in it can stand for."""
    first = note[0]
    if first.key in _POINTING_SUBJECTS:
        return True
    for at, current in enumerate(note):
        following = note[at + 1] if at + 1 < len(note) else None
        if current.key in ("it", "it's", "them", "him", "he", "she", "they", "her", "his", "their"):
            return True
        if current.key in _POINTING_OBJECTS:
            bare = following is None or following.classes & (FUNCTION | TIME | PAST)
            expletive = current.key == "there" and following and following.classes & AUXILIARY
            partitive = following is not None and following.key in ("of", "day", "time")
            if (
                bare
                and not expletive
                and not partitive
                and not (
                    following
                    and following.classes & TIME
                    and current.key in ("this", "that", "these", "one")
                )
            ):
                return True
        is_noun = current.term and not current.classes & (LIGHT | TIME | PAST | PRESENT)
        if current.classes & KIN or (is_noun and (at > 0 or not own)):
            return False
    return False


def _is_event(note: Words, own: bool) -> bool:
    if own and (note[0].classes & PAST or note[0].key == "had"):
        return note[0].key != "used" and not note[0].classes & LIGHT or note[0].key in verbs.BASE_OF
    for at, current in enumerate(note[:5]):
        if current.classes & PAST and at:
            return not note[at - 1].classes & AUXILIARY and note[at - 1].key not in ("it's", "been")
    return False


def _name_listener(note: Words, name: str) -> Words:
    named = [word(f"{name}'s") if each.key in ("your", "yours") else each for each in note]
    if len(named) > 1 and named[0].key == "you":
        verb = named[1]
        agreed = {"are": "is", "have": "has", "were": "was"}.get(verb.key)
        if agreed or verb.classes & PAST or verb.key in ("will", "must", "should"):
            named[:2] = [word(name), word(agreed) if agreed else verb]
    for at in range(2, len(named)):
        if named[at].key == "you" and named[at - 1].key in ("with", "for", "to", "of", "told"):
            named[at] = word(name)
    return named
