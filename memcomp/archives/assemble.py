"""A bucket of records, put together: the joins, the duplicate rule and the time filter."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec.structs import replace

from memcomp.archives.joins import calls, links, rows
from memcomp.archives.options import ReadOptions
from memcomp.archives.records import Call, Dropped, Note, Record, Row, Whole
from memcomp.archives.times import to_seconds
from memcomp.conversation import Message


def assemble(records: Iterable[Record], options: ReadOptions) -> Iterator[Record]:
    """Take one stage's records, in any order, with all records of each key among them.

    Rows and calls give records of a later stage. Conversations give the finished conversations.
    Drops and notes pass through.
    """
    groups: dict[tuple[int, str], list[Whole | Row | Call]] = {}
    for record in records:
        if isinstance(record, Dropped | Note):
            yield record
        else:
            groups.setdefault((record.stage, record.key), []).append(record)
    for group in groups.values():
        group.sort(key=lambda record: record.origin.order)
    for group in sorted(groups.values(), key=lambda group: group[0].origin.order):
        if wholes := [record for record in group if isinstance(record, Whole)]:
            yield from _settle(wholes, options)
        if table_rows := [record for record in group if isinstance(record, Row)]:
            yield from (with_default_user(r, options) for r in rows.join(table_rows))
        if model_calls := [record for record in group if isinstance(record, Call)]:
            is_linked = model_calls[0].link is not None
            joined = links.join(model_calls) if is_linked else calls.join(model_calls, options)
            yield from (with_default_user(record, options) for record in joined)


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
    yield _filter_by_time(winner, options)


def _last_time(version: Whole) -> float:
    times = (m.timestamp for m in reversed(version.conversation.messages) if m.timestamp)
    return next(map(to_seconds, times), float("-inf"))


def _is_same_turn(one: Message, other: Message) -> bool:
    return (one.role, one.content, one.tool_calls) == (other.role, other.content, other.tool_calls)


def _filter_by_time(whole: Whole, options: ReadOptions) -> Whole | Dropped:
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
