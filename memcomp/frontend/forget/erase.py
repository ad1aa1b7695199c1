"""Carries out requests to forget: the request, what it refers to, and the echoes of that."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from memcomp.conversation import Message
from memcomp.frontend.forget.clauses import without_nearest, without_topic
from memcomp.frontend.forget.corrections import corrected, new_value, with_new_object
from memcomp.frontend.forget.draft import Draft, Piece, Reason
from memcomp.frontend.forget.meaning import meant_by, of_its_kind
from memcomp.frontend.forget.requests import ForgetRequest, forget_requests
from memcomp.frontend.forget.sparing import spared
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.subjects import PERSON
from memcomp.frontend.forget.topics import Topic, matching
from memcomp.language.cues import fold

_RETRACTION_ECHO_TURNS = 12
_LEANS_BACK = re.compile(
    r"\W*(?:(?:and|but|so) )?(?:(?:he|she|his|her|they|their|it|its|that|this|él|ella|eso|er|sie"
    r"|das)\b"
    r"|[他她它]|彼|それ)",
    re.IGNORECASE,
)
_NAMES_SOMEONE = re.compile(rf"\b(?:{PERSON}|twins)\b", re.IGNORECASE)
_OF_SOMEONE = re.compile(r"(?:he|she|his|her|they|their)\b", re.IGNORECASE)
_ACKNOWLEDGES = re.compile(
    r"forg[eo]t|disregard|ignore|won't (?:remember|mention|bring|store|keep)|off the record|olvid"
    r"|vergess|忘|不会记|\b(?:deleted|erased|wiped|removed|cleared|no longer)\b|my memory"
)
_JOKE = re.compile(r"jok|kidding|jk|broma|scherz|spaß", re.IGNORECASE)
_YES_OR_NO = re.compile(r"\W*(?:yes|yeah|yep|no|nope)\W*", re.IGNORECASE)
_NAME_OR_NUMBER = re.compile(r"(?<=[a-z,] )[A-Z]\w+|\d[\d,.]{2,}")


def erase_forgotten(messages: Sequence[Message]) -> tuple[list[Message], list[tuple[int, Reason]]]:
    """The same turns without what was to be forgotten, and the (turn, reason) of each change."""
    requests = forget_requests(messages)
    if not requests:
        return list(messages), []
    cuts: dict[int, list[int]] = defaultdict(list)
    for request in requests:
        cuts[request.turn] += request.span
    eraser = _Eraser(Draft(messages, cuts))
    for request in requests:
        eraser.carry_out(request)
    return eraser.draft.finished()


class _Eraser:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.messages = draft.messages
        self.speakers = content_stems(" ".join({each.name or "" for each in draft.messages}))
        self.folded = [
            fold(
                " ".join([message.content, *(call.arguments for call in message.tool_calls)])
            ).replace(",", "")
            for message in draft.messages
        ]

    def carry_out(self, request: ForgetRequest) -> None:
        request = self._with_values(request)
        start, end = request.span
        own = self.draft.standing(request.turn)
        asking = [piece for piece in own if start <= piece.start < end]
        earlier = [piece for piece in own if piece.end <= start]
        later = [piece for piece in own if piece.start >= end]
        sources = self._sources(request, earlier, later)
        is_joke = _JOKE.search(self.messages[request.turn].content, start, end) is not None
        if not request.whole and not _apply_correction(sources, later, is_joke):
            return
        _strike(asking, "forget_request")
        _strike(sources, "forgotten")
        if request.scope == "everything":
            for turn in range(request.turn):
                if self.messages[turn].role in ("assistant", "tool"):
                    _strike(self.draft.standing(turn), "forgotten_echo")
        elif sources:
            self._strike_echoes(sources, request)
        if topic := request.topic:  # the assistant may have had it from its memory
            for turn in range(request.turn):
                if self.messages[turn].role != "user":
                    told = (each for each in self._heard(turn, request) if topic.covers(each.text))
                    _strike(list(told), "forgotten_echo")
        self._strike_acknowledgement(request)
        for piece in sources:
            if piece.substitute:
                self.folded[piece.turn] += " " + fold(piece.substitute).replace(",", "")
                self.draft.restore_substitutes(piece.turn)

    def _sources(
        self, request: ForgetRequest, earlier: list[Piece], later: list[Piece]
    ) -> list[Piece]:
        if request.aside_end is not None:
            return [piece for piece in later if piece.start < request.aside_end]
        if request.scope == "inline":
            return _last_statement(earlier)
        turns = [
            turn
            for turn, message in enumerate(self.messages[: request.turn])
            if message.role == "user" and message.name == self.messages[request.turn].name
        ]
        if request.scope == "previous":
            pieces = [each for at in turns[-request.messages :] for each in self.draft.standing(at)]
            return pieces if request.whole else _last_statement(pieces)
        if request.topic is None:
            return [piece for turn in turns for piece in self.draft.standing(turn)] + earlier
        topic = request.topic
        pieces = [piece for turn in turns for piece in self.draft.standing(turn)] + earlier
        texts = [piece.text for piece in pieces]
        if topic.is_the_rest:
            for piece in pieces:
                if (left := spared(topic, piece.text)) != piece.text:
                    piece.struck, piece.substitute = "forgotten", left
            return [piece for piece in pieces if piece.struck]
        found = [pieces[i] for i in matching(topic, texts)]
        for piece in found:
            piece.substitute = without_topic(piece.text, topic)
        found = found or self._answered_with(topic, turns)
        nearest = of_its_kind(topic, texts) or ([] if found else meant_by(topic, texts))
        for piece in (pieces[i] for i in nearest if pieces[i] not in found):
            piece.substitute = without_nearest(piece.text, topic)
            found.append(piece)
        found += [piece for piece in later if topic.covers(piece.text)]
        return [piece for source in found for piece in self._with_sequel(source, pieces)]

    def _with_values(self, request: ForgetRequest) -> ForgetRequest:
        if request.topic is None:
            return request
        said = (
            piece.text for turn in range(request.turn + 1) for piece in self._heard(turn, request)
        )
        return replace(request, topic=request.topic.with_values(said))

    def _heard(self, turn: int, request: ForgetRequest) -> list[Piece]:
        """What the asker or the assistant's side said in a turn, before the request."""
        message = self.messages[turn]
        is_anothers = message.role == "user" and message.name != self.messages[request.turn].name
        if is_anothers or message.role == "system":
            return []
        pieces = self.draft.standing(turn)
        return [each for each in pieces if turn < request.turn or each.end <= request.span[0]]

    def _answered_with(self, topic: Topic, turns: list[int]) -> list[Piece]:
        """The user's last statement, if only the other side put a name to its subject."""
        around = [self.messages[max(0, last + step)] for last in turns[-1:] for step in (-1, 1)]
        if any(each.role != "user" and topic.covers(each.content[:400]) for each in around):
            return _last_statement(self.draft.standing(turns[-1]))
        return []

    def _with_sequel(self, source: Piece, said: list[Piece]) -> list[Piece]:
        """A sentence, and those after it that go on with "she" or "it"."""
        run = [source]
        for piece in self.draft.standing(source.turn):
            if piece.start > source.start:
                if not _LEANS_BACK.match(piece.text):
                    return run
                piece.substitute = ""
                run.append(piece)
        if _NAMES_SOMEONE.search(source.text) and not source.substitute:
            following = (piece for piece in said if piece.turn > source.turn)
            run += takewhile(lambda piece: _OF_SOMEONE.match(piece.text), following)
        return run

    def _strike_echoes(self, sources: list[Piece], request: ForgetRequest) -> None:
        """Strike what others said with words that they can only have had from `sources`.

        In a direct reply one such word is enough. Later, only an assistant is taken to echo, and
        only with a name, a number or half of the words.
        """
        speaker = self.messages[request.turn].name
        source_turns = {piece.turn for piece in sources}
        first = min(source_turns)
        said, marked = self._telling_stems(sources, first)
        last = len(self.messages) if request.whole else request.turn + _RETRACTION_ECHO_TURNS
        in_reply = False
        for turn, message in enumerate(self.messages[first:last], first):
            is_own = message.role == "user" and message.name == speaker
            if is_own:
                in_reply = turn in source_turns or turn == request.turn
            if message.role == "system" or not any(stem in self.folded[turn] for stem in said):
                continue
            for piece in self.draft.standing(turn):
                shared = piece.stems & said
                if is_own:  # what the user still says may be repeated
                    said -= shared
                elif (in_reply and shared) or (
                    message.role != "user"
                    and (shared & marked or len(shared) >= max(2, len(said) / 2))
                ):
                    piece.struck = "forgotten_echo"

    def _telling_stems(self, sources: list[Piece], first: int) -> tuple[set[str], set[str]]:
        """The stems of `sources`, and those of their names and numbers that were new."""
        said = {stem for piece in sources for stem in piece.stems - content_stems(piece.substitute)}
        names = " ".join(name for piece in sources for name in _NAME_OR_NUMBER.findall(piece.text))
        marked = {
            stem
            for stem in content_stems(names) & said
            if not any(
                stem in piece.stems
                for turn in range(first)
                if stem in self.folded[turn]
                for piece in self.draft.standing(turn)
            )
        }
        return said - self.speakers, marked

    def _strike_acknowledgement(self, request: ForgetRequest) -> None:
        for turn in range(request.turn + 1, len(self.messages)):
            if self.messages[turn].role == "user":
                break
            for piece in self.draft.standing(turn):
                if _ACKNOWLEDGES.search(fold(piece.text)) or (
                    (topic := request.topic)
                    and not topic.is_the_rest
                    and (topic.touches(piece.text) or topic.covers(piece.text))
                ):
                    piece.struck = "forgotten_echo"


def _last_statement(pieces: list[Piece]) -> list[Piece]:
    """The last sentence that tells something, with those that its pronouns lean on."""
    telling = [i for i, piece in enumerate(pieces) if piece.stems]
    stating = [i for i in telling if not pieces[i].text.endswith(("?", "？"))]
    if not telling:
        return [piece for piece in pieces[-1:] if _YES_OR_NO.fullmatch(piece.text)]
    first = last = (stating or telling)[-1]
    while first and _LEANS_BACK.match(pieces[first].text):
        first -= 1
    return pieces[first : last + 1]


def _apply_correction(sources: list[Piece], later: list[Piece], is_joke: bool) -> bool:
    """Put a bare new value in the old one's place. False if it has no clear place.

    Then nothing is erased, as the value alone would mean nothing.
    """
    rest = next((piece for piece in later if piece.stems), None)
    if rest is None or not sources:
        return True
    value = new_value(rest.text)
    statement = corrected(sources[-1].text, value) if value else None
    if statement is None and not is_joke:  # what follows a joke is seldom its true value
        statement = with_new_object(sources[-1].text, rest.text)
    if statement is None:
        return value is None
    del sources[:-1]
    sources[0].substitute = statement
    rest.struck = "forget_request"
    return True


def _strike(pieces: list[Piece], reason: Reason) -> None:
    for piece in pieces:
        piece.struck = piece.struck or reason
