"""The nightly manifest's own command, on a cluster that gains a model worker when it asks.

The nodes run the wheel that run.sh installed without the lock. The model and the places are the
test's, given as a user would give them, in the environment. The GPU is a logical one.
"""

import json
import re
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
import pytest

from memcomp.dataflow.local_cluster import LocalCluster
from memcomp.store.folder import Folder
from memcomp.store.memories.memory_store import MemoryStore
from memcomp.tracking.runs import open_client
from tests.cluster.growing import GrowingCluster, listed
from tests.cluster.manifests import config_map, documents
from tests.sample_runs import REPOSITORY
from tests.servers import wait_for
from tests.vllm.diaries import USERS, check_metrics, short_diaries

pytestmark = [pytest.mark.vllm, pytest.mark.s3, pytest.mark.timeout(900)]

INSTALLED = [str(Path(sys.executable).with_name("memcomp"))]


def relocated(text):
    """The head pod's mount and the image's folder, both in the job's working folder."""
    return re.sub(r"/(etc|opt)/memcomp/", r"\1/memcomp/", text)


def pod_files():
    mounted = config_map("memcomp-nightly").items()
    files = {f"etc/memcomp/{name}": relocated(text) for name, text in mounted}
    configs = (REPOSITORY / "jobs/configs").iterdir()
    return files | {f"opt/memcomp/jobs/configs/{each.name}": each.read_text() for each in configs}


def write_yesterdays_logs(logs):
    lines = "\n".join(map(json.dumps, short_diaries()))
    for days_ago in (1, 0):  # midnight may pass before the job looks at the clock
        day = datetime.now(UTC) - timedelta(days=days_ago)
        Folder(logs).write(f"{day:%F}/chats.jsonl", lines.encode())


def engines_on(node):
    names = []
    for process in LocalCluster().processes(node):
        with suppress(psutil.Error):
            names.append(process.name())
    return [name for name in names if "VLLM" in name]


def test_a_night_that_starts_with_no_gpu_worker(model, s3_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for name in ("MEMCOMP_NO_CONFIG", "MEMCOMP_MODEL_CACHE", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    places = {"LOGS": f"{s3_folder}/logs", "STORE": f"{s3_folder}/store"}
    assert places.keys() < config_map("memcomp-settings").keys()
    settings = {"MODEL": model, "GPUS": "1", "ATTEMPTS": "1", "MAX_FALLBACK_RATE": "1"}
    variables = places | {f"MEMCOMP_{name}": value for name, value in settings.items()}
    write_yesterdays_logs(places["LOGS"])
    [ray_job] = documents("rayjob.yaml")

    with GrowingCluster(INSTALLED, tmp_path, XDG_CONFIG_HOME=str(tmp_path), **variables) as cluster:
        cluster.add("worker-1", cpus=2, gpus=0)
        cluster.submit(relocated(ray_job["spec"]["entrypoint"]), pod_files())
        cluster.until(lambda: cluster.asked_for() == [{"GPU": 1}], "a request for a GPU")
        cluster.add("worker-2", cpus=0, gpus=1)
        cluster.until(lambda: engines_on("worker-2"), "an engine on the new node")
        log = cluster.log_at_the_end()
        wait_for(lambda: not engines_on("worker-2"), "the engine to end with the job", 60)
        assert [group["state"] for group in listed("placement_groups")] == ["REMOVED"]

    assert "asked the cluster for 1 model worker(s) with 1 GPU(s)" in log
    store = MemoryStore(places["STORE"])
    assert all("Pixel" in store.show(user).text for user in USERS)
    [run_id] = re.findall(r"MLflow run +(\w+) in", log)
    check_metrics(open_client().get_run(run_id).data.metrics)
