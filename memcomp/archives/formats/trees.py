"""The live branch of a conversation that was edited or regenerated."""

from collections.abc import Callable, Mapping


def live_path(
    parents: Mapping[str, str | None], current: str | None, time_of: Callable[[str], float | None]
) -> list[str]:
    """The nodes from the root to `current`, or to the newest leaf if that is unknown."""
    if current not in parents:
        inner = set(parents.values())
        leaves = [node for node in parents if node not in inner] or list(parents)
        times = _inherit_times(parents, time_of)
        current = max(reversed(leaves), key=times.__getitem__, default=None)
    path: dict[str, None] = {}
    while current is not None and current in parents and current not in path:
        path[current] = None
        current = parents[current]
    return list(reversed(path))


def _inherit_times(
    parents: Mapping[str, str | None], time_of: Callable[[str], float | None]
) -> dict[str, float]:
    """An undated node is as new as its nearest dated ancestor."""
    times = {node: time for node in parents if (time := time_of(node)) is not None}
    for start in parents:
        undated: dict[str, None] = {}
        node: str | None = start
        while node is not None and node in parents and node not in times and node not in undated:
            undated[node] = None
            node = parents[node]
        times.update(dict.fromkeys(undated, times.get(node or "", float("-inf"))))
    return times
