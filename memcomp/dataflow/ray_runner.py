"""Streams items through stages on Ray Data, one item a block."""

import functools
import itertools
import logging
import pickle
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa

from memcomp.dataflow.cluster import connect, resolve_address
from memcomp.dataflow.placement import TASK_WORKER, WORKER_WAIT_S, model_workers, require
from memcomp.dataflow.stages import PoolStage, Stage, Step, tune_worker
from memcomp.dataflow.visibility import (
    Locations,
    Witness,
    require_seen,
    require_seen_by_workers,
    witnesses_of,
)
from memcomp.errors import MemcompError

if TYPE_CHECKING:
    from ray import ObjectRef
    from ray.data import Dataset

    Shared = ObjectRef[tuple[bytes, list[Witness]]]

# Ray's default is to retry for ever, so an input that kills its worker would never end the job.
RETRIES = 3
_TASKS_A_CPU = 3


class RayRunner:
    """Connects when there is first something to run, and disconnects when its block is left.

    A cluster that it joins may grow, and is given `worker_wait_s` to gain the nodes that it lacks.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        num_cpus: int | None = None,
        worker_wait_s: float = WORKER_WAIT_S,
    ) -> None:
        self._connection = connect(address, num_cpus=num_cpus)
        self._has_other_nodes = resolve_address(address) != "local"
        self._wait_s = worker_wait_s if self._has_other_nodes else 0
        self._cleanup: ExitStack | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._cleanup:
            self._cleanup.close()

    def resources(self) -> dict[str, float]:
        self._connect()
        import ray

        return dict(ray.cluster_resources())

    def gpu_workers(self, least: int, gpus: float, accelerator_type: str | None) -> int:
        self._connect()
        room = require(model_workers(least, gpus, accelerator_type), self._wait_s)
        return sys.maxsize if self._has_other_nodes else room

    def run(self, items: Sequence[Any], stages: Sequence[Stage | PoolStage]) -> Iterator[Any]:
        if not items:
            return
        self._connect()
        import ray.data

        for stage in stages:  # an autoscaler takes back the nodes that an earlier phase left idle
            if isinstance(stage, Stage):
                require(TASK_WORKER, self._wait_s)
            elif stage.num_gpus:
                self.gpu_workers(stage.min_size, stage.num_gpus, stage.accelerator_type)
        locations = Locations()
        blocks = [_to_block([locations.dumps(item)]) for item in items]
        work = [(pool, locations.dumps(payload)) for pool, payload in _fused(stages)]
        with witnesses_of(locations if self._has_other_nodes else ()) as witnesses:
            if witnesses:
                require_seen_by_workers(witnesses)
            # `from_arrow` would run a task for each block, only to learn its size.
            dataset: Dataset = ray.data.from_blocks(blocks)
            for pool, pickled in work:
                shared = ray.put((pickled, witnesses))
                if pool:
                    dataset = _add_pool(dataset, pool, shared)
                elif len(work) == 1 and not self._has_other_nodes:
                    most = min(len(blocks), _TASKS_A_CPU * int(self.resources()["CPU"]))
                    dataset = _add_queued_tasks(dataset, shared, most)
                else:
                    dataset = _add_tasks(dataset, shared)
            yield from self._outcomes(dataset)

    def _outcomes(self, dataset: "Dataset") -> Iterator[Any]:
        import ray
        from ray.exceptions import (
            OutOfMemoryError,
            RayActorError,
            RayError,
            RayTaskError,
            WorkerCrashedError,
        )

        executor = None
        try:
            # The public iterators leave threads running after an early exit, and one that calls
            # Ray after it has shut down ends the process before the error is printed.
            bundles, _, executor = dataset._execute_to_iterator(capture_executor=False)
            for bundle in bundles:
                for block in ray.get(bundle.block_refs):
                    for outcome in _from_block(block):
                        if isinstance(outcome, _Failure):
                            raise outcome.error
                        yield outcome
        except RayError as error:
            if isinstance(error, RayTaskError) and not isinstance(error, RayActorError):
                raise  # a bug, which deserves its traceback
            cause = str(error).strip().partition("\n")[0]
            what = "Ray failed"
            if isinstance(error, OutOfMemoryError | RayActorError | WorkerCrashedError):
                what = "workers kept dying, as they do when memory runs out"
            raise MemcompError(f"{what} ({cause}); the same command goes on from here") from error
        finally:
            if executor:
                executor.shutdown(force=False)

    def _connect(self) -> None:
        if self._cleanup is None:
            self._cleanup = ExitStack()
            self._cleanup.enter_context(redirect_stdout(sys.stderr))  # where Ray reports faults
            self._cleanup.enter_context(self._connection)
            _configure_ray_data()


def _add_pool(dataset: "Dataset", stage: PoolStage, factory: "Shared") -> "Dataset":
    import ray.data

    return dataset.map_batches(
        _PoolWorker,
        fn_constructor_args=(factory,),
        batch_size=1,  # a block's one item; with GPUs, Ray refuses None
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(
            min_size=stage.min_size,
            max_size=stage.max_size,
            max_concurrent_calls_per_actor=stage.concurrent_calls,
            enable_true_multi_threading=True,
        ),
        # Actors start first, and with CPUs could starve the tasks that feed them (ray#44687). It
        # also lets GPU nodes declare none, so that no autoscaler rents them to run tasks.
        num_cpus=0,
        num_gpus=stage.num_gpus,
        accelerator_type=stage.accelerator_type,
        runtime_env={"env_vars": dict(stage.env)},
        max_restarts=RETRIES,
        max_task_retries=RETRIES,
    )


def _configure_ray_data() -> None:
    from ray.data import DataContext

    # The retry limits have no other spelling in the Ray that is pinned.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    context = DataContext.get_current()
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    context.max_errored_blocks = 0
    # A slow model may take longer over one item than any limit that would suit the rest.
    context.execution_no_progress_timeout_s = -1
    for handler in logging.getLogger("ray.data").handlers:
        if handler.name == "console":  # the session's ray-data.log still gets everything
            handler.setLevel(logging.CRITICAL)


def _fused(stages: Sequence[Stage | PoolStage]) -> Iterator[tuple[PoolStage | None, object]]:
    """Each pool with its factory, and the steps between pools, which share one task."""
    for is_pool, run in itertools.groupby(stages, lambda stage: isinstance(stage, PoolStage)):
        group: list[Any] = list(run)
        if is_pool:
            yield from ((pool, pool.factory) for pool in group)
        else:
            yield None, [stage.step for stage in group]


def _add_queued_tasks(dataset: "Dataset", steps: "Shared", most: int) -> "Dataset":
    """Keep tasks waiting for each CPU, where no later stage needs them held back.

    Ray Data would submit a task only once it has seen another end. It looks every 0.1 s, and
    needs two looks, during which the CPU is idle. The cap is fixed, so this is for a local Ray:
    on a cluster, Ray Data's own limit follows the nodes as they come and go.
    """
    from ray.data import TaskPoolStrategy
    from ray.data._internal.execution import backpressure_policy as policies

    only_a_cap = [policies.ConcurrencyCapBackpressurePolicy]
    dataset.context.set_config(policies.ENABLED_BACKPRESSURE_POLICIES_CONFIG_KEY, only_a_cap)
    return _add_tasks(dataset, steps, compute=TaskPoolStrategy(size=most))


def _add_tasks(dataset: "Dataset", steps: "Shared", **options: Any) -> "Dataset":
    return dataset.map_batches(
        _run_task,  # type: ignore[arg-type]
        fn_args=(steps,),
        batch_size=None,
        batch_format="pyarrow",
        max_retries=RETRIES,
        **options,
    )


@dataclass(frozen=True, slots=True)
class _Failure:
    """Carries an expected error past Ray, which would wrap it, log it and retry."""

    error: MemcompError


def _run_task(block: pa.Table, steps: "Shared") -> pa.Table:
    try:
        fetched = _fetch(steps)
    except MemcompError as error:
        return _to_block([pickle.dumps(_Failure(error))])
    return _apply(fetched, block)


class _PoolWorker:
    def __init__(self, factory: "Shared") -> None:
        try:
            self._step: Step = _fetch(factory)()
        except MemcompError as error:
            failure = _Failure(error)
            self._step = lambda _: failure

    def __call__(self, block: pa.Table) -> pa.Table:
        return _apply([self._step], block)


def _apply(steps: list[Step], block: pa.Table) -> pa.Table:
    outcomes = []
    for item in _from_block(block):
        try:
            if not isinstance(item, _Failure):
                item = functools.reduce(lambda value, step: step(value), steps, item)
        except MemcompError as error:
            item = _Failure(error)
        outcomes.append(item)
    return _to_block([pickle.dumps(outcome) for outcome in outcomes])


@functools.lru_cache(maxsize=4)
def _fetch(shared: "Shared") -> Any:
    """Unpack once a worker, not once a task: a step may hold a tokenizer's whole vocabulary."""
    import ray

    tune_worker()
    pickled, witnesses = ray.get(shared)
    require_seen(witnesses)
    return pickle.loads(pickled)


def _to_block(pickled: list[bytes]) -> pa.Table:
    return pa.table({"item": pa.array(pickled, pa.large_binary())})


def _from_block(block: pa.Table) -> Iterator[Any]:
    return (pickle.loads(item.as_buffer()) for item in block["item"])
