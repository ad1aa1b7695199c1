"""Responses that hold only their new turn and point at the one before."""

from msgspec.structs import replace

from memcomp.archives.records import Call


def collapse_chains(calls: list[Call]) -> tuple[list[Call], list[Call]]:
    """Each chain as one call, and the calls on abandoned branches. `calls` are in time order."""
    by_id = {call.call_id: index for index, call in enumerate(calls) if call.call_id}
    parents = {
        index: by_id[call.previous_id]
        for index, call in enumerate(calls)
        if call.previous_id in by_id
    }
    if not parents:
        return calls, []
    linked = parents.keys() | parents.values()
    leaves = sorted(linked - set(parents.values()), reverse=True)
    collapsed: dict[int, Call] = {}
    seen: set[int] = set()
    abandoned: list[Call] = []
    for leaf in leaves:  # the newest leaf of each tree comes first, and is the live one
        path: list[int] = []
        node: int | None = leaf
        while node is not None and node not in seen:
            seen.add(node)
            path.append(node)
            node = parents.get(node)
        if node is None or node in path:
            collapsed[path[-1]] = _collapse([calls[index] for index in reversed(path)])
        else:
            abandoned += [calls[index] for index in path]
    kept = [
        collapsed.get(index, call)
        for index, call in enumerate(calls)
        if index in collapsed or index not in seen
    ]
    return kept, abandoned


def _collapse(chain: list[Call]) -> Call:
    first = chain[0]
    turns = [
        replace(message, timestamp=message.timestamp or call.said)
        for call in chain
        for message in (*call.request, *call.reply)
        if message.role != "system" or call is first
    ]
    return replace(
        first,
        request=tuple(turns),
        reply=(),
        last_id=chain[-1].call_id,
        user_id=next((call.user_id for call in chain if call.user_id), None),
        session_id=next((call.session_id for call in chain if call.session_id), None),
        records=sum(call.records for call in chain),
    )
