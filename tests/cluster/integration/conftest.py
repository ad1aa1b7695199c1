"""A head and two workers, a tracking server and an S3 server, all real and all on loopback."""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests

from tests.cluster.manifests import mlflow_container
from tests.servers import free_ports, running, unshare, wait_for

MEMCOMP = [sys.executable, "-m", "memcomp"]


@pytest.fixture(scope="session")
def mlflow_server(tmp_path_factory):
    """The manifest's own command, but for its address and folder."""
    home, [port] = tmp_path_factory.mktemp("mlflow"), free_ports(1)
    container = mlflow_container()
    words = [word.replace("/data/", f"{home}/") for word in container["command"]]
    command = [sys.executable, "-m", *words, "--host=127.0.0.1", f"--port={port}"]
    variables = {each["name"]: each["value"] for each in container["env"]}
    environment = {**os.environ, **variables, "MLFLOW_DISABLE_TELEMETRY": "true"}
    with (home / "log").open("w") as log, running(command, env=environment, stdout=log, stderr=log):
        yield f"http://127.0.0.1:{port}"


@dataclass(frozen=True)
class Cluster:
    """No node sees what is in `laptop`, and worker-1, once restarted, not what is in `partial`."""

    environment: dict
    laptop: Path
    partial: Path

    def up(self, *hidden):
        mounts = [f"mount -t tmpfs own {shlex.quote(str(each))}" for each in (self.laptop, *hidden)]
        command = [*unshare("--mount"), "sh", "-c", " && ".join([*mounts, 'exec "$@"']), "sh"]
        flags = ["--jobs-port", "0", "--worker-cpus", "2", "--worker-gpus", "2"]
        subprocess.run(
            [*command, *MEMCOMP, "cluster", "up", *flags], env=self.environment, check=True
        )

    def memcomp(self, *arguments, **variables):
        """The submitter has no address, token or tracking server in its environment."""
        environment = {**os.environ, **variables}
        command = [*MEMCOMP, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.laptop, env=environment, capture_output=True, text=True
        )


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, mlflow_server, s3_environment):
    variables = {
        **s3_environment,
        "MLFLOW_TRACKING_URI": mlflow_server,
        "XDG_DATA_HOME": str(tmp_path_factory.getbasetemp() / "data"),  # as for every test
    }
    cluster = Cluster(os.environ | variables, *map(tmp_path_factory.mktemp, ("laptop", "partial")))
    try:
        cluster.up()
        wait_for(lambda: requests.get(f"{mlflow_server}/health", timeout=60).ok, "MLflow")
        yield cluster
    finally:
        subprocess.run([*MEMCOMP, "cluster", "down"], env=cluster.environment, check=True)
