"""A job as an MLflow run. An outage costs one warning and a bounded wait, never the job.

Whatever is logged escapes a user's deletion, so callers pass settings and aggregates only: no
conversation text, no user ids, and no input paths, which may hold ids.
"""

import logging
import os
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from memcomp.deadline import call_within
from memcomp.errors import MemcompError
from memcomp.tracking import location
from memcomp.tracking.code_version import git_commit, package_version

if TYPE_CHECKING:
    from mlflow import MlflowClient

SERVER_WAIT_S = 30.0
LOCAL_WAIT_S = 180.0  # the first run creates the database
_WAITING_EXIT_CODE = 3

logger = logging.getLogger(__name__)


def open_client() -> "MlflowClient":
    """A client for MLFLOW_TRACKING_URI or the local database, with MLflow's telemetry off."""
    os.environ.update({**location.DEFAULT_SETTINGS, **os.environ, **location.QUIET_SETTINGS})
    from mlflow import MlflowClient

    database = location.local_database()
    if not location.configured_uri() and not database.exists():
        # Its tables take seconds to build, and a kill or a second job would leave it half made.
        database.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=database.parent) as scratch:
            draft = Path(scratch, database.name)
            MlflowClient(f"sqlite:///{draft}").search_experiments()
            if not database.exists():
                draft.replace(database)
    return MlflowClient(location.tracking_uri())


class TrackedRun:
    """`run_id` is None if the run could not be started."""

    def __init__(self) -> None:
        self.uri = location.without_credentials(location.tracking_uri())
        self.run_id: str | None = None
        self._client: MlflowClient | None = None
        self._is_down = False

    def log_metrics(self, metrics: Mapping[str, float]) -> None:
        def log(client: "MlflowClient", run_id: str) -> None:
            from mlflow.entities import Metric

            now_ms = int(time.time() * 1000)
            entries = [Metric(name, value, now_ms, 0) for name, value in metrics.items()]
            client.log_batch(run_id, metrics=entries)

        self._send(log)

    def _start(self, job: str, parameters: Mapping[str, object]) -> None:
        def create() -> tuple["MlflowClient", str]:
            client = open_client()
            tags = {"job": job, "memcomp.version": package_version()}
            if commit := git_commit():
                tags["mlflow.source.git.commit"] = commit
            return client, client.create_run(_experiment_id(client), tags=tags).info.run_id

        def log(client: "MlflowClient", run_id: str) -> None:
            from mlflow.entities import Param

            entries = [Param(name, str(value)) for name, value in parameters.items()]
            client.log_batch(run_id, params=entries)

        with self._outage_as_warning():
            self._client, self.run_id = call_within(_wait_s(), create)
        self._send(log)

    def _end(self, status: str) -> None:
        self._send(lambda client, run_id: client.set_terminated(run_id, status))

    def _send(self, call: Callable[["MlflowClient", str], None]) -> None:
        client, run_id = self._client, self.run_id
        if client and run_id and not self._is_down:
            with self._outage_as_warning():
                call_within(_wait_s(), lambda: call(client, run_id))

    @contextmanager
    def _outage_as_warning(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # an HTTP client's, a database driver's, or MLflow's own
            self._is_down = True
            message = location.without_credentials(str(error).strip().partition("\n")[0])
            cause = textwrap.shorten(message, 300, placeholder=" ...") or type(error).__name__
            logger.warning(
                "MLflow at %s failed (%s), so this run is not fully tracked; "
                "its results are not affected",
                self.uri,
                cause,
            )


@contextmanager
def track(job: str, parameters: Mapping[str, object]) -> Iterator[TrackedRun]:
    """Record the block as a run, with a status that says how it ended."""
    run = TrackedRun()
    run._start(job, parameters)
    status = "KILLED"
    try:
        yield run
        status = "FINISHED"
    except Exception as error:
        is_waiting = isinstance(error, MemcompError) and error.exit_code == _WAITING_EXIT_CODE
        status = "SCHEDULED" if is_waiting else "FAILED"
        raise
    finally:
        run._end(status)


def _wait_s() -> float:
    return SERVER_WAIT_S if location.configured_uri() else LOCAL_WAIT_S


def _experiment_id(client: "MlflowClient") -> str:
    from mlflow.exceptions import MlflowException

    name = os.environ.get("MLFLOW_EXPERIMENT_NAME") or "memcomp"
    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        artifacts = location.local_folder() / "artifacts"
        try:
            return client.create_experiment(
                name, None if location.configured_uri() else artifacts.as_uri()
            )
        except MlflowException:  # another job may have been quicker
            experiment = client.get_experiment_by_name(name)
            if experiment is None:
                raise
    if experiment.lifecycle_stage == "deleted":  # its name stays taken, and it takes no runs
        client.restore_experiment(experiment.experiment_id)
    return str(experiment.experiment_id)
