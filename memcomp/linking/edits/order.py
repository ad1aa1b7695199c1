"""Where an edit stands among a user's conversations, so that only later words can replace it."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.linking.sources import Source


def around_edits(sources: Sequence[Source]) -> Sequence[Source]:
    """Among conversations that are all undated, an edit too stands where it arrived."""
    times = sorted(time for each in sources if each.edit for time in each.times if time is not None)
    if not times:
        return sources
    if all(each.last_time is None for each in sources):
        return [replace(each, times=(None,)) if each.edit else each for each in sources]
    return [each if each.edit else _parted(each, times) for each in sources]


def _parted(source: Source, edit_times: Sequence[float]) -> Source:
    """A sitting that goes on after an edit becomes two. A question stays with its answer."""
    if source.last_time is None or source.last_time <= edit_times[0]:
        return source
    starts = dict(zip((0, *source.ir.episodes), source.times, strict=True))
    asking = {unit.turns[0] for unit in source.ir.units if "question" in unit.tags}
    turns, began = source.transcript.turns, None
    for at, turn in enumerate(turns):
        began = starts.get(at, began)
        if began is None or turn.time is None or turn.message.role != "user":
            continue
        if bisect_right(edit_times, began) < bisect_right(edit_times, turn.time):
            is_answer = at - 1 in asking and turns[at - 1].message.role != "user"
            began = starts[at - is_answer] = turn.time
    episodes = sorted(starts)
    times, latest = [], None
    for at in episodes:  # a clock that jumps back does not reorder a conversation
        latest = max(filter(None, (latest, starts[at])), default=None)
        times.append(latest)
    return replace(source, times=tuple(times), ir=replace(source.ir, episodes=tuple(episodes[1:])))
