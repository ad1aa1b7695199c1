"""What the content words of an evident request refer to, among the things that the user said."""

import re
from collections.abc import Iterable, Sequence

from memcomp.frontend.forget.composed import objects
from memcomp.frontend.forget.composed.classifier import request_words
from memcomp.frontend.forget.composed.parts import topics_in
from memcomp.frontend.forget.meaning import meant_by
from memcomp.frontend.forget.naming import topic_of
from memcomp.frontend.forget.topics import Topic
from memcomp.language.sentence_spans import sentence_spans


def named_in(texts: Iterable[str]) -> list[Topic]:
    """Those that are plainly the speaker's, and so may have been told in another chat."""
    return list(dict.fromkeys(filter(_is_the_speakers, topics_in(texts))))


def told_in(
    texts: Iterable[str], said: Sequence[str], *, names_only: bool = False, by_meaning: bool = False
) -> list[Topic]:
    """The topics of `texts` that are found in `said`: whole phrases, or else their single words."""
    sentences = [text[start:end] for text in said for start, end in sentence_spans(text)]
    found = []
    for topic in topics_in(texts):
        if by_meaning:
            found += [topic] if meant_by(topic, sentences) else []
        elif not names_only and any(map(topic.covers, sentences)):
            found.append(topic)
        elif names_only or not (topic.category or topic.is_anothers):
            found += _told_words(topic.phrase, sentences, names_only)
    return list(dict.fromkeys(found))


def is_common_word(topic: Topic) -> bool:
    return topic.phrase.islower() and not _is_the_speakers(topic)


def _is_the_speakers(topic: Topic) -> bool:
    return bool(topic.category or topic.is_anothers or re.match(r"(?i)(?:my|our) ", topic.phrase))


def _told_words(phrase: str, sentences: Sequence[str], names_only: bool) -> list[Topic]:
    """The first word that singles out one sentence. A name may be in several."""
    for word in objects.telling_words(phrase, request_words()):
        topic = topic_of(word[0])
        named = rf"[a-z,] {re.escape(word[0])}\b"
        is_name = word[0].istitle() and any(re.search(named, each) for each in sentences)
        if topic and (is_name or (not names_only and sum(map(topic.covers, sentences)) == 1)):
            return [topic]
    return []
