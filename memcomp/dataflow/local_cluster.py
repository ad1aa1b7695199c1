"""A Ray head and two worker nodes on this machine, on loopback, that outlive their starter."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import msgspec
import psutil

from memcomp.dataflow.environment import DRIVER_SETTINGS, LOOPBACK_SETTINGS
from memcomp.dataflow.sweeper import end_marked, marked, marking
from memcomp.errors import MemcompError, UsageError
from memcomp.tracking.location import local_folder

HEAD, GPU_WORKER = "head", "worker-2"
NODES = (HEAD, "worker-1", GPU_WORKER)

_HOST = "127.0.0.1"
_OBJECT_STORE_BYTES = 512 << 20  # by default, each node would claim a third of the memory
_START_TIMEOUT_S = 180
_OTHER_CLUSTERS = ("RAY_ADDRESS", "RAY_API_SERVER_ADDRESS", "RAY_AUTH_TOKEN")


class ClusterState(msgspec.Struct, frozen=True):
    url: str  # of the Jobs API and the dashboard
    address: str  # for --address
    temp_dir: str
    format_version: int = 1


class LocalCluster:
    """One for each user. Its processes are known by a mark in their environment, not by name."""

    def __init__(self) -> None:
        self._folder = local_folder() / "cluster"
        self._state_file = self._folder / "state.json"
        self.token_file = self._folder / "token"

    def state(self) -> ClusterState | None:
        try:
            return msgspec.json.decode(self._state_file.read_bytes(), type=ClusterState)
        except (OSError, msgspec.DecodeError):
            return None

    def processes(self, node: str) -> list[psutil.Process]:
        return marked(self._mark(node))

    def is_running(self, node: str = HEAD) -> bool:
        for process in self.processes(node):
            with suppress(psutil.Error):
                if process.name() == "raylet":
                    return True
        return False

    def up(
        self, port: int, cpus: int, gpus: int | None, only: str | None = None
    ) -> tuple[ClusterState, list[str]]:
        """Start the head and the workers, or `only` one, and name those that were not running.

        `gpus` are all on one worker: `only`, or else the last.
        """
        _check_name(only)
        with self._locked():
            state, started = self.state(), []
            try:
                if state is None or not self.is_running():
                    self._remove()
                    started.append(HEAD)
                    state = self._start_head(port)
                for node in NODES[1:]:
                    if only in (None, node) and not self.is_running(node):
                        started.append(node)
                        own_gpus = gpus if node == (only or GPU_WORKER) else 0
                        self._start(
                            node, gcs_address=state.address, num_cpus=cpus, num_gpus=own_gpus
                        )
            except BaseException:
                self._stop(started)
                raise
            return state, started

    def down(self, node: str | None = None) -> list[str]:
        """Kill one worker, or else the whole cluster. Returns the nodes that were running."""
        _check_name(node)
        nodes = list(NODES) if node in (None, HEAD) else [str(node)]
        with self._locked():
            running = [each for each in nodes if self.is_running(each)]
            self._stop(nodes)
        return running

    def _stop(self, nodes: list[str]) -> None:
        if HEAD in nodes:
            self._remove()
        for node in nodes:
            end_marked(self._mark(node))

    def _remove(self) -> None:
        for node in reversed(NODES):
            end_marked(self._mark(node))
        if state := self.state():
            shutil.rmtree(state.temp_dir, ignore_errors=True)
        self._state_file.unlink(missing_ok=True)
        self.token_file.unlink(missing_ok=True)

    def _start_head(self, port: int) -> ClusterState:
        port, gcs_port, metrics_port = _free_ports(port, 0, 0)
        self.token_file.touch(0o600)
        self.token_file.write_text(secrets.token_hex(32))
        # Not in the state folder: Ray's sockets lie here, and their paths must be short.
        temp_dir = tempfile.mkdtemp(prefix="memcomp-", dir="/tmp")
        state = ClusterState(f"http://{_HOST}:{port}", f"{_HOST}:{gcs_port}", temp_dir)
        self._state_file.write_bytes(msgspec.json.encode(state))
        self._start(
            HEAD,
            {"DASHBOARD_METRIC_PORT": str(metrics_port)},
            num_cpus=0,  # as on a real cluster, the head runs drivers and no tasks
            num_gpus=0,
            temp_dir=temp_dir,
            gcs_server_port=gcs_port,
            include_dashboard=True,
            dashboard_host=_HOST,
            dashboard_port=port,
            no_monitor=True,  # there is nothing to autoscale
        )
        return state

    def _start(self, node: str, settings: dict[str, str] | None = None, **parameters: Any) -> None:
        end_marked(self._mark(node))  # what a node that crashed has left
        parameters |= {
            "node_name": node,
            "node_ip_address": _HOST,
            # A node unpacks a job's code afresh, and would delete it under the others.
            "runtime_env_dir_name": f"code-{node}",
            "object_store_memory": _OBJECT_STORE_BYTES,
            "include_log_monitor": node == HEAD,
            "dashboard_agent_listen_port": _free_ports(0)[0],
            "min_worker_port": 0,
            "max_worker_port": 0,
        }
        environment = {
            **{name: value for name, value in os.environ.items() if name not in _OTHER_CLUSTERS},
            **DRIVER_SETTINGS,
            **LOOPBACK_SETTINGS,
            **marking(self._mark(node)),
            **(settings or {}),
            "RAY_AUTH_TOKEN_PATH": str(self.token_file),
            # A job's entry point says `python`, and means this one.
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}",
        }
        command = [sys.executable, "-m", "memcomp.dataflow.local_node", json.dumps(parameters)]
        log = self._folder / f"{node}.log"
        with log.open("w") as output, suppress(subprocess.TimeoutExpired):
            if not subprocess.call(
                command,
                env=environment,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                timeout=_START_TIMEOUT_S,
            ):
                return
        raise MemcompError(f"the node {node} did not start: see {log}")

    def _mark(self, node: str) -> str:
        return str(self._folder / node)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise MemcompError(f"cannot write {self._folder}: {error.strerror}") from error
        with filelock.FileLock(self._folder / "lock"):
            yield


def _check_name(node: str | None) -> None:
    if node is not None and node not in NODES:
        raise UsageError(f"there is no node {node!r}; choose from {', '.join(NODES)}")


def _free_ports(*wanted: int) -> list[int]:
    """These ports if they are free, with any free one for each 0."""
    with ExitStack() as sockets:
        try:
            bound = [sockets.enter_context(socket.create_server((_HOST, n))) for n in wanted]
        except OSError as error:
            cause = os.strerror(error.errno or 0)
            raise UsageError(f"cannot use port {wanted[0]} ({cause}): give --jobs-port") from None
        return [server.getsockname()[1] for server in bound]
