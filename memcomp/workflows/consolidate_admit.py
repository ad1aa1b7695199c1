"""The first work on a range of buckets: join what is new to what is stored, and extract it."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import msgspec
from msgspec.structs import replace

from memcomp.archives.assemble import filter_by_time, with_default_user
from memcomp.archives.records import Dropped, Note, Status, Whole, decode_record
from memcomp.archives.totals import Totals
from memcomp.conversation import Conversation
from memcomp.frontend import embedded
from memcomp.frontend.fields import sort_into_fields
from memcomp.ir.verdicts import Verdicts
from memcomp.linking.arrivals import Arrival, Joined, settle
from memcomp.linking.parts.join import Fate, Join, continues
from memcomp.linking.parts.seams import sanitize_joined
from memcomp.linking.policies.admitting import (
    asked_earlier,
    asked_tonight,
    for_a_model,
    hold_back,
    under_terms,
)
from memcomp.linking.policies.own_exclusions import OwnExclusion
from memcomp.linking.profile import ProfileLine
from memcomp.linking.sources import Source, transcript_of
from memcomp.linking.transcript import PARTS_A_RUN, Transcript, Turn, mark_of
from memcomp.options import FrontEndOptions
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import bucket_for, read_bucket, rows_of
from memcomp.store.memories.log import Snapshot
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser
from memcomp.store.spill import Part, read_part
from memcomp.tokens import Tokenizer
from memcomp.workflows.consolidate_policy import Learnt, Tonight
from memcomp.workflows.extract import ExtractedPart, Extraction
from memcomp.workflows.gather import Gathered


@dataclass(slots=True)
class AdmittedPart(ExtractedPart):
    joined: dict[str, list[tuple[Extraction, Joined]]] = field(default_factory=dict)  # by user
    profiles: dict[str, tuple[ProfileLine, ...]] = field(default_factory=dict)
    verdicts: dict[str, Verdicts] = field(default_factory=dict)
    totals: Totals = field(default_factory=Totals)  # of the conversations that change nothing
    learnt: Learnt = field(default_factory=Learnt)

    def drop(self, whole: Whole, status: Status, reason: str, detail: str) -> None:
        self.dropped.append(Dropped(status, reason, detail, whole.origin, whole.records))

    def arrivals(self, user: str) -> list[Arrival]:
        """With the units that their extractions hold by now."""
        found = self.joined.get(user, ())
        return [Arrival(item.conversation, item.memory, item.key, each) for item, each in found]


@dataclass(slots=True)
class _Joining:
    """One conversation, and tonight's records of it with their arrivals."""

    join: Join
    source: Source | None
    parts: list[tuple[Whole, int]] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)

    @property
    def together(self) -> Whole:
        return replace(self.parts[0][0], records=sum(whole.records for whole, _ in self.parts))


@dataclass(frozen=True, slots=True)
class AdmitPart:
    """Extracts only what the store lacks. Nothing that is blocked gets as far as a model."""

    gathered: Gathered
    store: Folder
    base: Snapshot
    tombstones: Tombstones
    options: FrontEndOptions
    front_end: str
    tokenizer: Tokenizer
    tonight: Tonight

    def __call__(self, part: Part) -> AdmittedPart:
        admitted = AdmittedPart(part)
        with admitted.timing("extract"):
            by_bucket: dict[int, dict[str, list[Whole]]] = {}
            for name, whole in self._conversations(admitted):
                users = by_bucket.setdefault(bucket_for(name, self.base.buckets), {})
                users.setdefault(name, []).append(whole)
            for bucket, users in by_bucket.items():
                columns = ["kind", "user_id", "conversation_id", "text", "ir", "details"]
                table = read_bucket(self.store, self.base.files.get(bucket), columns)
                for name, wholes in users.items():
                    user = StoredUser(name, rows_of(table, name))
                    self._admit_all(admitted, user, wholes)
        return admitted

    def _admit_all(self, admitted: AdmittedPart, user: StoredUser, wholes: Sequence[Whole]) -> None:
        """All are joined first, since one may exclude a topic from the others."""
        digest, joined = self._digest(), []
        for name, source in user.described.items():
            if source.digest != digest:
                self._learn(admitted, user.user_id, asked_earlier(user.sources[name]))
        for name, joining in self._sort_out(user, wholes).items():
            with admitted.rejecting_on_failure(joining.together):
                self._join(admitted, user.user_id, name, joining)
                joined.append((name, joining))
        for name, joining in joined:
            with admitted.rejecting_on_failure(joining.together):
                self._admit(admitted, user, name, joining)

    def _conversations(self, admitted: AdmittedPart) -> Iterator[tuple[str, Whole]]:
        """In input order. A conversation with any part in the period is kept, and kept whole."""
        options, wholes = self.gathered.options, []
        for line in read_part(self.gathered.folder, self.gathered.spills, admitted.part):
            record = with_default_user(decode_record(line), options)
            if isinstance(record, Dropped | Note):
                admitted.dropped.append(record)
            else:
                assert isinstance(record, Whole)  # the final stage yields no fragments
                wholes.append((record, filter_by_time(record, options)))
        in_period = {whole.key for whole, fate in wholes if fate is whole}
        for whole, fate in sorted(wholes, key=lambda each: each[0].origin.order):
            user, names = whole.conversation.user_id, _names(whole)
            if isinstance(fate, Dropped) and whole.key not in in_period:
                admitted.dropped.append(fate)
            elif not user:
                detail = "the conversation names no user: give --user or --user-field"
                admitted.drop(whole, "rejected", "no_user", detail)
            elif any(self.tombstones.blocks(user, name) for name in names):
                admitted.drop(whole, "skipped", "forgotten", "blocked until `forget --lift`")
            else:
                yield user, whole

    def _sort_out(self, user: StoredUser, wholes: Sequence[Whole]) -> dict[str, _Joining]:
        found: dict[str, _Joining] = {}
        has_calls = any(whole.made_of == "calls" for whole in wholes)
        logged = {
            name: _transcript(user, name)
            for name, source in (user.described.items() if has_calls else ())
            if source.transcript.aliases or not source.transcript.turns
        }
        for rank, whole in enumerate(wholes):
            name = whole.conversation.conversation_id
            if whole.made_of == "calls" and name not in user.described:
                name = _continued(whole, logged) or name
            if name not in found:
                found[name] = _Joining(Join(_transcript(user, name)), user.described.get(name))
            # Above those of every earlier run, even of one that was rolled back.
            found[name].parts.append((whole, (self.base.version + 1) * PARTS_A_RUN + rank))
        return found

    def _join(self, admitted: AdmittedPart, user_id: str, name: str, joining: _Joining) -> None:
        join, source, fates = joining.join, joining.source, joining.fates
        for whole, arrival in joining.parts:
            messages = whole.conversation.messages
            if source and source.digest == self._digest(whole.conversation):
                fates.append("unchanged")
                continue
            tokens = [
                sum(self.tokenizer.count_each([m.content, *(c.arguments for c in m.tool_calls)]))
                for m in messages
            ]
            fates.append(join.add(messages, tokens, whole.made_of, arrival))
            if whole.made_of == "calls":
                join.aliases |= dict.fromkeys(_names(whole))
        self._learn(admitted, user_id, asked_tonight(name, join))

    def _learn(self, admitted: AdmittedPart, user_id: str, asked: Sequence[OwnExclusion]) -> None:
        known = {each.key for each in self.tonight.terms(user_id, admitted.learnt).own}
        if new := [each for each in asked if each.key not in known]:
            admitted.learnt.asked.setdefault(user_id, []).extend(new)
            admitted.counts["exclusion_requests"] += len(new)

    def _admit(
        self, admitted: AdmittedPart, user: StoredUser, name: str, joining: _Joining
    ) -> None:
        join, source, fates, digest = joining.join, joining.source, joining.fates, self._digest()
        terms = self.tonight.terms(user.user_id, admitted.learnt)
        is_released = hold_back(
            join, terms.era, partial(self.tonight.has_lapsed, user.user_id, name)
        )
        wholes = [whole for whole, _ in joining.parts]
        used = [whole for whole, fate in zip(wholes, fates, strict=True) if fate == "joined"]
        is_outdated = source and source.digest != digest and any(s.read for s in join.slots)
        rereads = bool(is_outdated or is_released)
        counted = replace((used or wholes)[0], records=sum(w.records for w in used or wholes[:1]))
        if used or rereads:
            sanitized = sanitize_joined(name, join, self.options, user.row.text or "")
            sanitized = under_terms(name, sanitized, terms)
            clean = Conversation(name, tuple(t.message for t in sanitized.turns), user.user_id)
            extraction = Extraction(
                replace(counted, conversation=for_a_model(clean, sanitized, terms)),
                sanitized.changes,
                sum(turn.tokens for turn in sanitized.turns),
                digest,
                embedded.lower(clean),
                is_stored=False,
            )
            joined = settle(join, sanitized, extraction.memory, rereads)
            extraction.memory = sort_into_fields(extraction.memory, self.options.fields)
            admitted.extractions.append(extraction)
            admitted.joined.setdefault(user.user_id, []).append((extraction, joined))
        else:
            fate = "unchanged" if "unchanged" in fates else "outdated"
            admitted.counts[f"conversations_{fate}"] += 1
            admitted.totals.count(counted)
        for at, (whole, fate) in enumerate(zip(wholes, fates, strict=True)):
            if fate != "joined" and (used or at):
                reason = "duplicate" if fate == "unchanged" else "earlier_version"
                admitted.drop(whole, "merged", reason, "another record holds its turns")

    def _digest(self, *content: Conversation) -> str:
        """Without the policy, which is applied to what is stored and needs no new extraction."""
        redaction = FrontEndOptions(self.options.redact_secrets, self.options.redact_contacts)
        encoded = msgspec.json.encode((self.front_end, redaction.settings(), *content))
        return hashlib.sha256(encoded).hexdigest()[:32]


def _names(whole: Whole) -> tuple[str, ...]:
    return whole.conversation.conversation_id, *whole.chain


def _transcript(user: StoredUser, name: str) -> Transcript:
    if name not in user.described:
        return Transcript()
    transcript = user.described[name].transcript
    return transcript if transcript.turns else transcript_of(user.sources[name])


def _continued(whole: Whole, logged: Mapping[str, Transcript]) -> str | None:
    """Calls that name no session are named after the night's first, so each night anew."""
    names = set(_names(whole))
    part = _spoken(Turn(each, mark_of(each), 0, 0) for each in whole.conversation.messages)
    by_name = (name for name, each in logged.items() if not names.isdisjoint(each.aliases))
    by_turns = (name for name, each in logged.items() if continues(_spoken(each.turns), part))
    return next(by_name, None) or next(by_turns, None)


def _spoken(turns: Iterable[Turn]) -> list[Turn]:
    return [turn for turn in turns if turn.message.role != "system"]
