"""Makes sure that a cluster has the nodes that a stage needs. Ray itself would wait for ever.

Open-source Ray does not tell a job whether the cluster has an autoscaler, or how far it may grow.
So a job that lacks nodes asks for them, and waits for a limited time.
"""

import logging
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from memcomp.errors import UsageError

# A GPU machine must be rented and booted, and then pull an image of several gigabytes.
WORKER_WAIT_S = 1800.0

_LOOK_EVERY_S = 1.0
_REPORT_EVERY_S = 60.0
_TYPE_SHARE = 0.001  # what Ray asks for, for an actor's `accelerator_type`

Resources = Mapping[str, float]

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Need:
    """Workers that each take these resources on one node."""

    count: int
    each: Resources
    name: str
    remedy: str

    def room(self, nodes: Iterable[Resources]) -> int:
        """How many such workers the nodes hold, once what runs on them now has ended."""
        return sum(
            min(_shares(node.get(name, 0), amount) for name, amount in self.each.items())
            for node in nodes
        )


TASK_WORKER = Need(1, {"CPU": 1}, "a worker with a CPU", "add a node that has CPUs")


def model_workers(count: int, gpus: float, accelerator_type: str | None) -> Need:
    of_type = {f"accelerator_type:{accelerator_type}": _TYPE_SHARE} if accelerator_type else {}
    kind = f" {accelerator_type}" if accelerator_type else ""
    return Need(
        count,
        {"GPU": gpus, **of_type},
        f"{count} model worker(s) with {gpus:g}{kind} GPU(s) on one node each",
        "add GPUs, lower --min-workers or --tensor-parallel, or use a model elsewhere with "
        "--base-url or --batch-dir",
    )


def living_nodes() -> list[Resources]:
    import ray

    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    return [node["Resources"] for node in nodes if node["Alive"]]


def require(need: Need, wait_s: float) -> int:
    """The cluster's room for such workers, once that is enough. Too little is an error."""
    room = need.room(living_nodes())
    if room < need.count and wait_s:
        room = _ask_and_wait(need, wait_s)
    if room >= need.count:
        return room
    lack = f"the job needs {need.name}, and the cluster can hold {room}"
    if not wait_s:
        raise UsageError(f"{lack}: {need.remedy}")
    raise UsageError(
        f"{lack} after {wait_s:g} s. If it has an autoscaler, `ray status` tells why that added "
        f"no node, and --worker-wait gives it longer. Or else {need.remedy}"
    )


def _ask_and_wait(need: Need, wait_s: float) -> int:
    """An autoscaler adds nodes for a placement group that is pending.

    `request_resources` would not do: a cluster has one such request, which Ray Data overwrites
    every 20 s, and which would keep its nodes rented after a driver was killed.
    """
    from ray.util import placement_group, remove_placement_group

    request = placement_group([dict(need.each)] * need.count)
    started, next_report_s = time.monotonic(), 0.0
    try:
        while (room := need.room(living_nodes())) < need.count:
            waited_s = time.monotonic() - started
            if waited_s >= wait_s:
                return room
            if waited_s >= next_report_s:
                next_report_s += _REPORT_EVERY_S
                message = "asked the cluster for %s; it can hold %d, so waiting up to %.0f s more"
                logger.info(message, need.name, room, wait_s - waited_s)
            time.sleep(_LOOK_EVERY_S)
    finally:
        remove_placement_group(request)
    logger.info("the cluster has %s, after %.0f s", need.name, time.monotonic() - started)
    return room


def _shares(offered: float, amount: float) -> int:
    """A share of a GPU cannot be pieced together from two."""
    return int(offered) * int(1 / amount + 1e-9) if amount < 1 else int(offered // amount)
