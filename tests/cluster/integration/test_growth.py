"""A cluster that is a head alone when its job starts. The test plays the autoscaler."""

import shlex

import pytest
from ray._private.services import find_bootstrap_address

from memcomp.dataflow.local_cluster import LocalCluster
from tests.cluster.growing import GrowingCluster
from tests.cluster.integration.conftest import MEMCOMP

# No step returns before enough of them have begun, which takes the nodes that join later.
JOB = """
import logging, os, sys, time
from pathlib import Path
from memcomp.dataflow.ray_runner import RayRunner
from memcomp.dataflow.stages import PoolStage, Stage

logging.basicConfig(format="%(message)s")
logging.getLogger("memcomp").setLevel(logging.INFO)

def meet(name, count, root=sys.argv[1]):
    folder = Path(root, name)
    folder.mkdir(exist_ok=True)
    (folder / str(os.getpid())).touch()
    while len(list(folder.iterdir())) < count:
        time.sleep(0.1)

with RayRunner() as runner:
    list(runner.run(range(4), [Stage(lambda _: meet("tasks", 4))]))
    most = min(runner.gpu_workers(1, 1, None), 1024)
    pool = PoolStage(lambda: lambda _: meet("pool", 2), max_size=most, num_gpus=1)
    list(runner.run(range(16), [pool]))
"""


@pytest.fixture
def growing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with GrowingCluster(MEMCOMP, tmp_path) as cluster:
        yield cluster


def test_tasks_and_the_pool_spread_to_nodes_as_they_join(growing, tmp_path):
    state = LocalCluster().state()
    assert find_bootstrap_address(state.temp_dir) == state.address  # else any cluster gets the job
    growing.submit(shlex.join(["python", "-c", JOB, str(tmp_path)]))
    growing.until(lambda: growing.asked_for() == [{"CPU": 1}], "a request for a CPU")
    growing.add("worker-1", cpus=1, gpus=0)
    growing.until(lambda: list(tmp_path.glob("tasks/*")), "the first task")
    growing.add("worker-2", cpus=3, gpus=1)

    growing.until(lambda: list(tmp_path.glob("pool/*")), "the first model worker")
    growing.remove("worker-1")
    growing.add("worker-1", cpus=0, gpus=1)
    assert "asked the cluster for a worker with a CPU; it can hold 0" in growing.log_at_the_end()
    assert growing.asked_for() == []
