"""Notes from Spanish, German, Chinese and Japanese messages, and whole sentences from others."""

from memcomp.language.foreign import chinese, german, japanese, other, spanish
from memcomp.language.foreign.clauses import stretches
from memcomp.language.foreign.notes import ForeignClause, as_assistants, read_note
from memcomp.language.foreign.profile import Labels, Profile
from memcomp.language.foreign.terms import weighted_terms

__all__ = ["ForeignClause", "Labels", "analyse", "content_terms", "is_negated", "labels"]

_PROFILES = {
    "es": spanish.PROFILE,
    "de": german.PROFILE,
    "zh": chinese.PROFILE,
    "ja": japanese.PROFILE,
}


def analyse(message_text: str, language: str, from_assistant: bool = False) -> list[ForeignClause]:
    """The message's notes in order, with its greetings and filler among them, tagged as such.

    What an assistant says counts as `advice` unless it is specific, or something that it did.
    """
    language, profile = _profile(language)
    folded = profile.fold(message_text)
    clauses = [
        read_note(stretch, message_text, folded, language, profile)
        for stretch in stretches(folded, profile)
    ]
    return [as_assistants(clause) for clause in clauses] if from_assistant else clauses


def content_terms(text: str, language: str) -> list[tuple[str, float]]:
    """Each content word of `text` once, in lower case, with its Zipf frequency."""
    language, profile = _profile(language)
    return weighted_terms(profile.fold(text), language, profile)


def is_negated(text: str, language: str) -> bool:
    _, profile = _profile(language)
    return profile.negation.re.search(profile.fold(text)) is not None


def labels(language: str) -> Labels:
    """English for every language that has no module here."""
    return _profile(language)[1].labels


def _profile(language: str) -> tuple[str, Profile]:
    return (language, _PROFILES[language]) if language in _PROFILES else ("other", other.PROFILE)
