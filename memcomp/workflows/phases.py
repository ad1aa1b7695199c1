"""Runs the tasks of a job that are not done yet, phase by phase."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from memcomp.dataflow.stages import PoolStage, Runner, Stage
from memcomp.store.run_folder import RunFolder

Progress = Callable[[str, int, int], None]  # a phase, its finished tasks, all its tasks


class _Indexed(Protocol):
    @property
    def index(self) -> int: ...


M = TypeVar("M", bound=_Indexed)


@dataclass(frozen=True, slots=True)
class Phases:
    folder: RunFolder
    runner: Runner
    progress: Progress

    def run(
        self,
        phase: str,
        tasks: Sequence[Any],
        stages: Sequence[Stage | PoolStage],
        done: Mapping[int, M],
    ) -> list[M]:
        """Each task's marker, in the tasks' order. A task is known by its `index`."""
        markers = dict(done)
        pending = [task for task in tasks if task.index not in markers]
        if pending:
            self.progress(phase, len(markers), len(tasks))
        for marker in self.runner.run(pending, stages):
            markers[marker.index] = marker
            self.progress(phase, len(markers), len(tasks))
        return [markers[task.index] for task in tasks]
