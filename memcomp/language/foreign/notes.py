"""A stretch of a message as a note, with what the passes need to know about it."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from memcomp.ir.units import Modality
from memcomp.language.cues import Span
from memcomp.language.foreign.clauses import Stretch
from memcomp.language.foreign.profile import Profile
from memcomp.language.foreign.terms import weighted_terms

_LONGEST_FRAGMENT = 18  # bytes
_ARTICLE_IN_NAME = re.compile(r"(?:El|La|Los|Las) [A-Z]")
_COMMAS = {"zh": "，", "ja": "、"}
_QUOTED = re.compile(r'[《「『“„«"]([^》」』”“»"\n]{1,60})[》」』”“»"]')


@dataclass(frozen=True, slots=True)
class ForeignClause:
    """A note in its own language. A greeting or a filler is one too, and is tagged so.

    `short` is the note without its afterthoughts, if it has any.
    """

    text: str
    tags: frozenset[str] = frozenset()
    negated: bool = False
    modality: Modality = "actual"
    is_event: bool = False
    names: tuple[str, ...] = ()
    predicate: str = ""
    object: str = ""
    short: str = ""


def read_note(
    stretch: Stretch, message: str, folded_message: str, language: str, profile: Profile
) -> ForeignClause:
    written = _joined(message, stretch.spans, language)
    if stretch.kind in ("greeting", "filler"):
        return ForeignClause(written, frozenset({stretch.kind, *stretch.tags}))
    folded = profile.fold(written)
    unquoted = _QUOTED.sub(lambda quoted: "_" * len(quoted.group()), folded)
    tags = stretch.tags | {
        tag for tag, pattern in profile.tags.items() if pattern.re.search(unquoted)
    }
    terms = weighted_terms(folded, language, profile)
    has_content = bool(terms)
    names = names_in(written, profile)
    if stretch.kind == "question":
        wants = has_content and not tags.isdisjoint({"request", "self", "instruction"})
        tags &= {"self", "health", "instruction"} if wants else set()
        return ForeignClause(
            _as_question(written, language),
            frozenset({"request" if wants else "question", *tags}),
            names=names,
        )
    if not has_content and tags.isdisjoint({"pinned", "instruction"}):
        return ForeignClause(written, frozenset({"filler"}))
    if profile.leans_back.re.match(folded):
        tags.add("anaphoric")
    negated = profile.negation.re.search(unquoted) is not None
    modality = _modality(unquoted, profile)
    predicate, value = _claim(written, folded, profile) if modality == "actual" else ("", "")
    if other := profile.other_subject.re.search(unquoted):
        tags |= set() if "anaphoric" in tags else {"self"}
        if other.start() == 0:
            tags.discard("own")
    if predicate:
        tags |= {"self", "own"}
    is_event = modality == "actual" and profile.event.re.search(unquoted) is not None
    is_bare = len(terms) <= 2 and len(written.encode(errors="replace")) <= _LONGEST_FRAGMENT
    if is_bare and not (tags or negated or is_event or profile.other_subject.re.search(unquoted)):
        tags.add("fragment")
    text = _condensed(written, negated, profile)
    return ForeignClause(
        text,
        frozenset(_settled(tags, bool(names))),
        negated=negated,
        modality=modality,
        is_event=is_event,
        names=names,
        predicate=predicate,
        object=value,
        short=""
        if tags & {"health", "pinned", "instruction"}
        else _short(stretch, message, folded_message, negated, language, profile),
    )


def as_assistants(clause: ForeignClause) -> ForeignClause:
    """An assistant has no health or tastes of its own, and its questions are no requests."""
    tags = clause.tags - {"health", "pinned", "instruction", "self", "own", "preference", "request"}
    if clause.text.endswith(("?", "？")):
        tags = frozenset({"question"})
    elif tags.isdisjoint({"greeting", "filler", "action", "recommendation"}):
        is_specific = clause.names or any(char.isdigit() for char in clause.text)
        tags = tags - {"advice"} | {"information" if is_specific else "advice"}
    return replace(clause, tags=tags, predicate="", object="")


def _joined(message: str, spans: list[Span], language: str) -> str:
    """The segments with what stood between them, or with a comma where something was left out."""
    text = message[spans[0][0] : spans[0][1]]
    for (_, gap_start), (start, end) in pairwise(spans):
        gap = message[gap_start:start]
        if gap.strip() not in ("", ",", "，", "、", ":", "：") or "\n" in gap:
            text += _COMMAS.get(language, ", ") + message[start].lower() + message[start + 1 : end]
        else:
            text += gap + message[start:end]
    return text.replace("**", "")


def _as_question(written: str, language: str) -> str:
    if language in ("zh", "ja"):
        return f"{written}？"
    return f"¿{written}?" if language == "es" and "¿" not in written else f"{written}?"


def _settled(tags: set[str], has_names: bool) -> set[str]:
    if "instruction" in tags or "action" in tags:
        return tags - {"advice", "request", "recommendation"}
    if "request" in tags or ("recommendation" in tags):
        return tags - {"advice"}
    if "advice" in tags:
        if has_names:
            return tags - {"advice"} | {"recommendation"}
        return tags - {"advice"} if "self" in tags else tags - {"health", "preference"}
    return tags


def _modality(folded: str, profile: Profile) -> Modality:
    if profile.possible.re.search(folded):
        return "possible"
    return "planned" if profile.planned.re.search(folded) else "actual"


def _claim(written: str, folded: str, profile: Profile) -> tuple[str, str]:
    for predicate, pattern in profile.claims:
        claim = pattern.re.search(folded)
        # A denial in another part of the note ("no longer in Berlin, but in Rome") does no harm.
        if not claim or profile.negation.re.search(claim.group().rpartition(", ")[2]):
            continue
        if not profile.other_subject.re.search(folded, 0, claim.start("value")):
            return predicate, written[claim.start("value") : claim.end("value")]
    return "", ""


def names_in(written: str, profile: Profile) -> tuple[str, ...]:
    quoted = _QUOTED.findall(written)
    named = (
        name.group(name.lastindex or 0)
        for name in profile.name.re.finditer(_QUOTED.sub("_", written))
    )
    return tuple(dict.fromkeys([*quoted, *named]))


def _condensed(written: str, negated: bool, profile: Profile) -> str:
    folded = _QUOTED.sub(lambda quoted: "_" * len(quoted.group()), profile.fold(written))
    cuts = [] if negated else [each.span() for each in profile.padding.re.finditer(folded)]
    if subject := profile.own_subject.re.match(folded):
        cuts.append(subject.span())
    if closer := profile.closer.re.search(folded, max(0, len(folded) - 24)):
        cuts.append(closer.span())
    pieces = []
    done = 0
    for start, end in sorted(cuts):
        pieces.append(written[done:start])
        done = max(done, end)
    text = ("".join(pieces) + written[done:]).strip() or written
    own = profile.tags.get("own")
    first_word = folded.partition(" ")[0]
    is_plain = first_word in profile.empty_words or (own and own.re.fullmatch(first_word))
    if is_plain and text[:2] == written[:2] and not _ARTICLE_IN_NAME.match(written):
        text = text[0].lower() + text[1:]
    for pattern, replacement in profile.rewrites:
        text = pattern.re.sub(replacement, text)
    return text


def _short(
    stretch: Stretch, message: str, folded: str, negated: bool, language: str, profile: Profile
) -> str:
    if not stretch.core:
        return ""
    rest = folded[stretch.spans[stretch.core][0] : stretch.spans[-1][1]]
    if any(each.re.search(rest) for each in (profile.negation, profile.contrast, profile.possible)):
        return ""
    return _condensed(_joined(message, stretch.spans[: stretch.core], language), negated, profile)
