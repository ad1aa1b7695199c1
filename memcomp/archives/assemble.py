"""A bucket of records, put together: the joins, the duplicate rule and the time filter."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec.structs import replace

from memcomp.archives import limits
from memcomp.archives.joins import calls, links, owners, rows
from memcomp.archives.options import ReadOptions
from memcomp.archives.records import Call, Dropped, Note, Origin, Record, Row, Whole, count_chars
from memcomp.archives.times import to_seconds
from memcomp.conversation import Message

_RECORD_OVERHEAD_CHARS = 250


def assemble(records: Iterable[Record], options: ReadOptions) -> Iterator[Record]:
    """Take one stage's records, in any order, with all records of each key among them.

    Rows and calls give records of a later stage. Conversations give the finished conversations.
    Drops and notes pass through.
    """
    groups: dict[tuple[int, str], _Group] = {}
    for record in records:
        if isinstance(record, Dropped | Note):
            yield record
        elif group := groups.get(key := (record.stage, record.key)):
            group.add(record)
        else:
            groups[key] = _Group(record)
    for group in sorted(groups.values(), key=lambda group: group.origin.order):
        for record in group.assemble(options):
            yield with_default_user(record, options)


class _Group:
    """The records of one key. A history that many calls repeat is held once."""

    def __init__(self, record: Whole | Row | Call) -> None:
        self.origin = record.origin
        self._wholes: list[Whole] = []
        self._rows: list[Row] = []
        self._calls: list[Call] = []
        self._stubs: list[Call] = []
        self._messages: dict[Message, Message] = {}
        self._chars = self._records = 0
        self.add(record)

    def add(self, record: Whole | Row | Call) -> None:
        self.origin = min(self.origin, record.origin, key=_order)
        self._records += record.records
        if isinstance(record, Whole):
            self._wholes.append(record)
        elif isinstance(record, Call) and owners.is_stub(record):
            if len(self._stubs) <= limits.MAX_CHAIN_STUBS:
                self._stubs.append(record)
        elif self._chars > limits.MAX_GROUP_CHARS:
            self._rows, self._calls, self._messages = [], [], {}
        elif isinstance(record, Row):
            self._rows.append(replace(record, messages=self._share(record.messages)))
        else:
            request, reply = self._share(record.request), self._share(record.reply)
            self._calls.append(replace(record, request=request, reply=reply))

    def assemble(self, options: ReadOptions) -> Iterable[Record]:
        if self._chars > limits.MAX_GROUP_CHARS:
            detail = f"records that belong together hold over {limits.MAX_GROUP_CHARS:,} characters"
            return [Dropped("rejected", "too_large", detail, self.origin, self._records)]
        for held in (self._wholes, self._rows, self._calls):
            held.sort(key=lambda record: record.origin.order)
        if self._wholes:
            return _settle(self._wholes, options)
        if self._rows:
            return rows.join(self._rows)
        if not self._calls:
            return []
        if owners.is_seeking(self._calls[0]):
            return self._find_owners()
        return links.join(self._calls) if self._calls[0].link else calls.join(self._calls, options)

    def _find_owners(self) -> Iterator[Record]:
        if len(self._stubs) > limits.MAX_CHAIN_STUBS:
            self._stubs = []
            text = "there are too many responses to find the users of those that name none"
            yield Note("warning", text, self._calls[0].origin)
        yield from owners.join(self._calls, self._stubs)

    def _share(self, messages: tuple[Message, ...]) -> tuple[Message, ...]:
        shared = []
        self._chars += _RECORD_OVERHEAD_CHARS
        for message in messages:
            # Equal times can differ in their zone, so only undated messages are shared.
            known = message if message.timestamp else self._messages.setdefault(message, message)
            self._chars += count_chars(message) if known is message else 8
            shared.append(known)
        return tuple(shared)


def _order(origin: Origin) -> tuple[int, ...]:
    return origin.order


def with_default_user(record: Record, options: ReadOptions) -> Record:
    """Give `--user` to a conversation only once it is whole, since any row may name its user."""
    if options.user and isinstance(record, Whole) and record.conversation.user_id is None:
        return replace(record, conversation=replace(record.conversation, user_id=options.user))
    return record


def _settle(versions: list[Whole], options: ReadOptions) -> Iterator[Whole | Dropped]:
    """Of one conversation's versions, the latest last message wins, and then the later input."""
    winner = max(reversed(versions), key=_last_time) if len(versions) > 1 else versions[0]
    kept = winner.conversation.messages
    for version in versions:
        if version is winner:
            continue
        own = version.conversation.messages
        if len(own) <= len(kept) and all(map(_is_same_turn, own, kept)):
            reason = "duplicate" if len(own) == len(kept) else "earlier_version"
            detail = f"the conversation is also at {winner.origin}"
            yield Dropped("merged", reason, detail, version.origin, version.records)
        else:
            detail = f"a different conversation with the same user and id won, at {winner.origin}"
            yield Dropped(
                "rejected", "conflicting_duplicate", detail, version.origin, version.records
            )
    yield filter_by_time(winner, options)


def _last_time(version: Whole) -> float:
    times = (m.timestamp for m in reversed(version.conversation.messages) if m.timestamp)
    return next(map(to_seconds, times), float("-inf"))


def _is_same_turn(one: Message, other: Message) -> bool:
    return (one.role, one.content, one.tool_calls) == (other.role, other.content, other.tool_calls)


def filter_by_time(whole: Whole, options: ReadOptions) -> Whole | Dropped:
    """A conversation with any message in the period is kept, and kept whole."""
    if options.since is None and options.until is None:
        return whole
    times = [to_seconds(m.timestamp) for m in whole.conversation.messages if m.timestamp]
    since, until = _bound(options.since, options, "-inf"), _bound(options.until, options, "inf")
    if any(since <= time <= until for time in times):
        return whole
    if times:
        reason, detail = "outside_period", "no message lies between --since and --until"
    else:
        reason, detail = (
            "undated",
            "the conversation has no time to hold against --since or --until",
        )
    return Dropped("skipped", reason, detail, whole.origin, whole.records)


def _bound(moment: datetime | None, options: ReadOptions, unset: str) -> float:
    if moment is None:
        return float(unset)
    return to_seconds(moment if moment.tzinfo else moment.replace(tzinfo=options.zone()))
