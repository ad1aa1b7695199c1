"""What a job asks of a runner: items, and the stages that each of them goes through."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

Step = Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class Stage:
    """A step that takes one CPU. It must pickle, and may run more than once for an item."""

    step: Step


@dataclass(frozen=True, slots=True)
class PoolStage:
    """A step that is costly to set up: `factory` runs once in each worker and returns it."""

    factory: Callable[[], Step]
    min_size: int = 1
    max_size: int = 1
    num_gpus: float = 0
    accelerator_type: str | None = None
    concurrent_calls: int = 1  # threads that share a worker's step
    env: Mapping[str, str] = field(default_factory=dict)


class Runner(Protocol):
    def run(self, items: Sequence[Any], stages: Sequence[Stage | PoolStage]) -> Iterator[Any]:
        """Yield what the last stage returns for each item, in any order.

        A MemcompError that a step raises is raised here as it is.
        """

    def resources(self) -> dict[str, float]:
        """What there is to run on, such as `{"CPU": 16.0, "GPU": 2.0}`."""

    def gpu_workers(self, least: int, gpus: float, accelerator_type: str | None) -> int:
        """The most workers with `gpus` each that it may come to hold. It has `least`, or raises."""


def tune_worker() -> None:
    """Steps make millions of small objects and few cycles, so frequent collections are wasted."""
    gc.set_threshold(50_000, 20, 100)


class InProcessRunner:
    """Runs one item at a time in this process: for debuggers, profilers and tests."""

    def run(self, items: Sequence[Any], stages: Sequence[Stage | PoolStage]) -> Iterator[Any]:
        if not items:
            return
        steps = [stage.step if isinstance(stage, Stage) else stage.factory() for stage in stages]
        for item in items:
            for step in steps:
                item = step(item)
            yield item

    def resources(self) -> dict[str, float]:
        return {"CPU": 1.0}

    def gpu_workers(self, least: int, gpus: float, accelerator_type: str | None) -> int:
        return least  # there is no scheduler to wait for: the engine finds its GPUs or fails
