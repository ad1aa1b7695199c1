"""A person's English turn to notes. Only their own words are read; the rest is named."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.embedded.captions import point_at_caption, with_captions
from memcomp.frontend.embedded.facts import with_topics
from memcomp.frontend.embedded.markup import take_apart
from memcomp.frontend.embedded.other_voices import other_words, own_words, with_other_voices
from memcomp.frontend.embedded.plain_topics import with_plain_topic
from memcomp.frontend.embedded.tellings import Telling, tellings
from memcomp.frontend.voice.heard import Heard
from memcomp.ir.units import Voice
from memcomp.language.clause import Clause
from memcomp.language.english.messages import analyse
from memcomp.language.english.notes import Audience
from memcomp.language.english.sentences import split_sentences

_FIRST_PERSON = re.compile(r"\b(?:I|im?|ive|[Mm]y|me)\b")
_ADDRESSES = re.compile(rf"[:?]\s*\Z|{_FIRST_PERSON.pattern}")
_QUOTATION = frozenset({"pasted", "quotation"})
_SURE_OF_GRAMMAR = 400  # in a longer turn, only the network knows whose "I" it is
_LONGEST_CHAT = 1500


def read_person_turn(
    message: Message, heard: Sequence[Heard], audience: Audience, is_alone: bool, is_answer: bool
) -> list[Clause]:
    """A turn that `is_alone` may be a document, whose text is read whoever wrote it."""
    text = message.content
    is_document = is_alone and (len(text) > _LONGEST_CHAT or not _frames_text(text, heard))
    if is_document:
        heard = [_as_document(span, text) for span in heard]
    whole = take_apart(text)
    told = tellings(text, heard, audience, is_answer)

    def read(apart: Sequence[Telling]) -> tuple[list[Clause], tuple[str, ...]]:
        own = own_words(text, heard, {each.span for each in apart if not each.only_mentions})
        prose = whole.prose if own == text else take_apart(own).prose
        prose, captions = point_at_caption(prose, whole.captions)
        return analyse(prose, audience), captions

    clauses, captions = read(())
    labelled, unmatched = with_topics(clauses, told)
    # The grammar left a fact in one note with something else. Between people that is mostly a
    # story, which cutting would leave in fragments.
    if any(audience.is_assistant or each.span.change for each in unmatched):
        clauses, captions = read(unmatched)
        labelled, _ = with_topics(clauses, told, quoting=True)
    if len(text) < _SURE_OF_GRAMMAR:
        labelled = list(map(with_plain_topic, labelled))
    if captions:
        labelled = with_captions(labelled, captions)
    others = other_words(text, heard)
    if message.pin or is_document:
        kept = (each for each in others if message.pin or each[0] != "injected")
        labelled += (note for each in kept for note in _quotations(*each))
    elif not whole.errors:  # its last error says more of a log
        labelled = with_other_voices(labelled, others)
    return labelled + [
        Clause(f"saw {error}", frozenset({"error", "own"})) for error in whole.errors
    ]


def _frames_text(text: str, heard: Sequence[Heard]) -> bool:
    """Whether someone speaks to an assistant around the other words, or makes something up."""
    return any(
        (span.voice in ("fiction", "unreal") and _FIRST_PERSON.search(text, span.start, span.end))
        or (span.voice == "own" and _ADDRESSES.search(text[span.start : span.end]))
        for span in heard
    )


def _as_document(span: Heard, text: str) -> Heard:
    """It is in doubt, unless it would put an "I" into the mouth of whoever gave it."""
    if span.voice in ("own", "injected") or _FIRST_PERSON.search(text, span.start, span.end):
        return span
    return replace(span, voice="own")


def _quotations(voice: Voice, words: str) -> Iterator[Clause]:
    """Text that is to be remembered whoever wrote it. Each note says that it is a quotation."""
    for sentence in split_sentences(take_apart(words).prose):
        quotation = " ".join(sentence.split()).strip('."')
        yield Clause(f'the text says: "{quotation}"', _QUOTATION, voice=voice)
