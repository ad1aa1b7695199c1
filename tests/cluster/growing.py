"""A local cluster that starts as a head alone, with one job, and gains nodes when told to."""

import os
import shutil
import subprocess
from pathlib import Path

import requests

from memcomp.dataflow.jobs_api import JobsApi
from memcomp.dataflow.local_cluster import LocalCluster
from tests.servers import wait_for

_JOB_ID = "growing"


def listed(kind):
    """The local cluster's nodes, actors or placement groups, as Ray's state API has them."""
    local = LocalCluster()
    headers = {"Authorization": f"Bearer {local.token_file.read_text()}"}
    url = f"{local.state().url}/api/v0/{kind}?detail=1"
    return requests.get(url, headers=headers, timeout=60).json()["data"]["result"]["result"]


class GrowingCluster:
    """`memcomp` is the command that starts the nodes, which get `variables`."""

    def __init__(self, memcomp, folder, **variables):
        self._memcomp, self._folder = memcomp, folder
        self._environment = os.environ | variables

    def __enter__(self):
        self._run("up", "head", "--jobs-port", 0)
        return self

    def __exit__(self, *_):
        self._run("down")

    def add(self, node, cpus, gpus):
        self._run("up", node, "--worker-cpus", cpus, "--worker-gpus", gpus)

    def remove(self, node):
        self._run("down", node)

    def submit(self, command, files=None):
        """As KubeRay does: no code is sent, so the job runs the memcomp that the nodes have."""
        folder = self._folder / "sent"
        for name, text in {"empty": "", **(files or {})}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        archive = Path(shutil.make_archive(folder, "zip", folder)).read_bytes()
        JobsApi().submit(_JOB_ID, command, JobsApi().upload(archive), {})

    def asked_for(self):
        """The resources for which an autoscaler would add nodes."""
        pending = [each for each in listed("placement_groups") if each["state"] == "PENDING"]
        return [bundle["unit_resources"] for each in pending for bundle in each["bundles"]]

    def until(self, condition, what):
        api = JobsApi()

        def holds():
            assert api.job(_JOB_ID).exit_code is None, api.logs(_JOB_ID)
            return condition()

        wait_for(holds, what, timeout_s=240, pause_s=0.5)

    def log_at_the_end(self):
        log = []
        job = JobsApi().follow(_JOB_ID, log.append)
        print(*log, sep="")  # which pytest shows if the test fails
        assert job.exit_code == 0
        return "".join(log)

    def _run(self, *arguments):
        command = [*self._memcomp, "cluster", *map(str, arguments)]
        subprocess.run(command, env=self._environment, cwd=self._folder, check=True)
