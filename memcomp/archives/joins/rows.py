"""The rows of one conversation id, from any number of files, as conversations."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from memcomp.archives.records import Dropped, Record, Row, complete

_DIGITS = re.compile(r"(\D*)(\d{1,30})", re.ASCII)
_STRAY = "the row has neither a conversation id nor a user"


def join(rows: list[Row]) -> Iterator[Record]:
    """`rows` share a key and are in input order."""
    for conversation_id, group in _split_by_repeated_id(rows).items():
        if conversation_id is None and group[0].format == "table":
            group, strays = _part_from_strangers(group)
            yield from (Dropped("rejected", "no_conversation_id", _STRAY, r.origin) for r in strays)
        for user_id, own in _split_by_user(group).items():
            distinct, repeated = _drop_repeats(own, conversation_id == own[0].conversation_id)
            yield from repeated
            messages = [message for row in _in_order(distinct) for message in row.messages]
            first = own[0]
            yield complete(
                *(messages, conversation_id, user_id, first.format, first.origin, len(distinct)),
                made_of="rows",
            )


def _split_by_repeated_id(rows: list[Row]) -> dict[str | None, list[Row]]:
    """Without a conversation column, an `id` that a question and its answer share is one."""
    if rows[0].conversation_id is not None:
        return {rows[0].conversation_id: rows}
    by_id: dict[str | None, list[Row]] = {}
    for row in rows:
        by_id.setdefault(row.message_id, []).append(row)
    roles = ({row.messages[0].role for row in group} for key, group in by_id.items() if key)
    return by_id if any(len(found) > 1 for found in roles) else {None: rows}


def _part_from_strangers(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Where only the user groups rows, an unnamed person and the replies to them are nobody's."""
    people = {row.user_id for row in rows if row.messages[0].role == "user"}
    if None not in people or len(people) == 1:
        return rows, []
    strays = set()
    is_stranger = False
    for row in _in_order(rows, by_sequence=False):
        if row.messages[0].role == "user":
            is_stranger = row.user_id is None
        if is_stranger and (row.user_id is None or row.user_id not in people):
            strays.add(id(row))
    return [r for r in rows if id(r) not in strays], [r for r in rows if id(r) in strays]


def _split_by_user(rows: list[Row]) -> dict[str | None, list[Row]]:
    """Users may number their conversations alike. A reply may carry no user, or the agent's id."""
    people = {row.user_id for row in rows if row.user_id and row.messages[0].role == "user"}
    if len(people) <= 1:
        return {
            next(iter(people), None) or next((r.user_id for r in rows if r.user_id), None): rows
        }
    unowned = any(row.user_id not in people for row in rows)
    ordered = _in_order(rows, by_sequence=False) if unowned else rows
    owner = next(row.user_id for row in ordered if row.user_id in people)
    by_user: dict[str | None, list[Row]] = {}
    for row in ordered:
        owner = row.user_id if row.user_id in people else owner
        by_user.setdefault(owner, []).append(row)
    return {user: sorted(own, key=lambda row: row.origin.order) for user, own in by_user.items()}


def _drop_repeats(rows: list[Row], ids_are_messages: bool) -> tuple[list[Row], list[Dropped]]:
    """Text alone never makes a duplicate: a person can say "Yes." twice. The last copy stands."""
    times = {row.time for row in rows if row.time is not None}
    to_the_second = len(times) > 1 and any(time % 60 for time in times)
    seen_in_file: Counter[object] = Counter()
    places: dict[object, int] = {}
    distinct: list[Row] = []
    repeated = []
    for row in rows:
        said = tuple((m.role, m.content, m.tool_calls) for m in row.messages)
        identities: list[object] = []
        if row.message_id is not None and ids_are_messages:
            identities.append(("id", row.message_id, row.sequence, said))
            if row.time is not None:  # a corrected copy; without the time, ids may just restart
                identities.append(("id", row.message_id, row.sequence, row.time, said[0][0]))
        elif row.sequence is not None:
            identities.append(("sequence", row.sequence, row.time, said))
        elif row.time is not None:
            # Under a coarse clock, only another file's copy is surely the same row.
            seen_in_file[row.origin.file, row.time, said] += not to_the_second
            identities.append((row.time, said, seen_in_file[row.origin.file, row.time, said]))
        place = next((places[key] for key in identities if key in places), len(distinct))
        places.update(dict.fromkeys(identities, place))
        if place < len(distinct):
            first = distinct[place].origin
            detail = f"the row was already delivered at {first}"
            repeated.append(Dropped("merged", "duplicate", detail, row.origin))
            distinct[place] = replace(row, origin=first)
        else:
            distinct.append(row)
    return distinct, repeated


def _in_order(rows: list[Row], by_sequence: bool = True) -> list[Row]:
    """By sequence number, else by time, then numeric message id, then place in the input."""
    numbered = by_sequence and all(row.sequence is not None for row in rows)
    ids = [_DIGITS.fullmatch(row.message_id or "") for row in rows]
    # Ids order the rows only if they are one counter: 9, 10, 11 or m9, m10, m11.
    counted = rows[0].format != "messages" and all(ids) and len({n[1] for n in ids if n}) == 1
    time = next((row.time for row in rows if row.time is not None), 0.0)
    keys = []
    for row, number in zip(rows, ids, strict=True):
        time = time if row.time is None else row.time  # an undated row stays after its neighbour
        counter = int(number[2]) if counted and number else 0
        # Where a turn number covers a question and its answer, the question comes first.
        is_reply = numbered and not counted and row.messages[0].role in ("assistant", "tool")
        keys.append((row.sequence if numbered else 0, time, counter, is_reply, row.origin.order))
    return [rows[index] for index in sorted(range(len(rows)), key=keys.__getitem__)]
