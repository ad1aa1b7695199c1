"""Whether a source bears out what a model wrote about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memcomp.frontend.model import wording
from memcomp.frontend.model.prompts import EXAMPLE_WORDS
from memcomp.frontend.model.replies import BadReply
from memcomp.language.cues import fold
from memcomp.language.detect import detect_language

MIN_SHARED_WORDS = 0.5
MAX_NEW_WORDS = 3
# A few bad items are dropped. More than this share, and the rest cannot be trusted either.
MAX_BAD_SHARE = 1 / 3

_NOT = r"\b(?:not|no|never|cannot|without|\w+n't)\b"
_NEGATED = re.compile(rf"{_NOT}((?: [\w']+){{1,3}})")
_IDIOMS = re.compile(
    r"can't (?:wait|believe|stop)|why (?:not|don't)|not (?:only|just)|never forget"
)
_NEGATIVE = re.compile(
    rf"{_NOT}|\b(?:non|un|dis)\w|less\b|-free|\b(?:no\w+|avoid|stop|quit|lack|fail|miss|los|yet)"
)


@dataclass(frozen=True, slots=True)
class Source:
    """`cited` must hold a text's point and numbers. `context` may supply the names in it."""

    cited: str
    context: str = ""


def find_slip(text: str, source: Source) -> str | None:
    """The fault of a text that copies the example, loops, or invents a name or a number."""
    words, known = wording.words(text), fold(f"{source.cited} {source.context}")
    if any(word in EXAMPLE_WORDS and word not in known for word in words):
        return "example"
    if _loops(words):
        return "loop"
    if not all(_is_named(name, known) for name in wording.claimed_names(text)):
        names = wording.claimed_names(text, detect_language(source.cited))
        if not all(_is_named(name, known) for name in names):
            return "unsupported"
    if not wording.claimed_numbers(text) <= wording.available_numbers(source.cited):
        return "unsupported"
    return None


def find_fault(text: str, source: Source) -> str | None:
    """The reason to refuse one summary or line, if there is one."""
    if slip := find_slip(text, source):
        return slip
    names = wording.claimed_names(text)
    stems = wording.stems(text)
    stems = stems - {wording.stem(name) for name in names} or stems
    cited = wording.stems(source.cited)
    invented = stems - cited - wording.stems(source.context)
    supported = wording.share_within(stems, cited) >= MIN_SHARED_WORDS
    return None if supported and len(invented) <= MAX_NEW_WORDS else "unsupported"


def drops_negation(text: str, said: str) -> bool:
    """Whether `text` affirms what `said` only denies, as "eats meat" for "I don't eat meat"."""
    if _NEGATIVE.search(fold(text)):
        return False
    said = fold(said)
    stems, affirmed = wording.stems(text), wording.stems(_NEGATED.sub("", said))
    denied = (wording.stems(scope) for scope in _NEGATED.findall(_IDIOMS.sub("", said)))
    return any(scope and scope <= stems and not scope & affirmed for scope in denied)


def check_whole(texts: Sequence[str], faults: Sequence[str], source: str) -> None:
    """Raise BadReply if a reply with these texts, and these faults in them, is of no use."""
    written = " ".join(texts)
    if "example" in faults and len(faults) > MAX_BAD_SHARE * len(texts):
        raise BadReply("example")
    in_own_words = wording.share_within(wording.stems(written), wording.stems(source)) > 0.7
    if texts and not in_own_words and detect_language(written) != detect_language(source):
        raise BadReply("language")
    if len(faults) > MAX_BAD_SHARE * len(texts):
        raise BadReply(max(sorted(set(faults)), key=faults.count))


def _is_named(name: str, known: str) -> bool:
    root = name if len(name) <= 4 else name[:-1]  # Ana's, Rockies
    ending = r"(?:e?s)?(?![a-z])" if len(name) <= 4 else ""
    return re.search(rf"(?<![a-z]){re.escape(root)}{ending}", known) is not None


def _loops(words: list[str]) -> bool:
    runs = list(zip(words, words[1:], words[2:], strict=False))
    return len(runs) >= 6 and len(set(runs)) < 0.6 * len(runs)
