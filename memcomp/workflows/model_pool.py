"""A pool of workers that each hold one client of a model, on any back end."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from memcomp.dataflow.stages import PoolStage, Runner, Step
from memcomp.errors import UsageError
from memcomp.llm.batch_files import BatchFiles
from memcomp.llm.chat import Request
from memcomp.llm.client import ModelClient
from memcomp.llm.profile import resolve_model
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.llm.vllm_engine import is_cpu_build, require_vllm
from memcomp.workflows.model_job import ModelJob

# Parts that one worker has in hand, so that the next has begun before the last one's tail.
PARTS_AT_ONCE = 4
_MOST_WORKERS = 1024


@dataclass(frozen=True, slots=True)
class Unanswered:
    """Stands in for the marker of a part whose requests wait for a batch."""

    index: int
    requests: list[Request] = field(repr=False)


class ModelPool:
    """Made on the driver, before Ray starts: whatever can be checked here fails here."""

    def __init__(self, job: ModelJob, shelf: ReplyShelf | None = None) -> None:
        if job.options.backend == "vllm" and not job.dry_run:
            require_vllm()
        self.job = job
        self.profile = resolve_model(job.name, job.options, offline_ok=job.dry_run, shelf=shelf)
        self._most_workers = job.max_workers or job.min_workers
        # It travels with the stage, not in Ray's runtime environment, which Ray logs and shows.
        self._key = os.environ.get(job.options.api_key_env) if job.options.base_url else None
        if job.options.backend == "batch":
            BatchFiles(self.profile).load_results()

    def open_client(self) -> ModelClient:
        """Call it in a worker. The workers share the server's limit of concurrent requests."""
        options = self.profile.options
        if self._key:
            os.environ[options.api_key_env] = self._key
        shared = replace(options, concurrency=max(1, options.concurrency // self._most_workers))
        return ModelClient(replace(self.profile, options=shared), dry_run=self.job.dry_run)

    def reserve(self, runner: Runner) -> None:
        """Size the pool. It raises if the cluster neither has nor gains room for its workers."""
        job = self.job
        if gpus := self._gpus():
            capacity = runner.gpu_workers(job.min_workers, gpus, job.accelerator_type)
            self._most_workers = min(job.max_workers or _MOST_WORKERS, capacity)
        elif job.accelerator_type:
            raise UsageError("--accelerator-type needs workers with GPUs, and these have none")

    def stage(self, factory: Callable[[], Step]) -> PoolStage:
        job = self.job
        return PoolStage(
            factory,
            min_size=job.min_workers,
            max_size=self._most_workers,
            num_gpus=self._gpus(),
            accelerator_type=job.accelerator_type,
            concurrent_calls=PARTS_AT_ONCE,
        )

    def wait_for(self, outcomes: Iterable[object]) -> None:
        """Write the requests of unanswered parts, if there are any, and raise WaitingForBatch."""
        waiting = [outcome for outcome in outcomes if isinstance(outcome, Unanswered)]
        if waiting:
            requests = (request for part in waiting for request in part.requests)
            raise BatchFiles(self.profile).submit(requests)

    def _gpus(self) -> float:
        options = self.job.options
        if self.job.gpus is not None:
            return self.job.gpus
        return options.tensor_parallel if options.backend == "vllm" and not is_cpu_build() else 0
