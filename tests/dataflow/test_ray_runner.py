import os
import signal
import threading

import pytest

from memcomp.dataflow.ray_runner import RETRIES, RayRunner
from memcomp.dataflow.stages import PoolStage, Stage
from memcomp.errors import InputError, MemcompError, UsageError
from memcomp.store.folder import Folder

pytestmark = pytest.mark.ray


@pytest.fixture
def runner(ray_address):
    with RayRunner(ray_address) as runner:
        yield runner


def test_a_pool_sets_up_once_and_overlaps_its_calls(runner, tmp_path):
    def factory():
        with (tmp_path / "loads").open("a") as loads:
            loads.write(os.environ["FLAVOUR"])
        pair = threading.Barrier(2, timeout=60)

        def step(number):
            pair.wait()
            return number * 10

        return step

    pool = PoolStage(factory, concurrent_calls=2, env={"FLAVOUR": "plain"})
    stages = [Stage(lambda n: n + 1), Stage(lambda n: n + 1), pool, Stage(lambda n: -n)]
    assert sorted(runner.run(range(4), stages)) == [-50, -40, -30, -20]
    assert (tmp_path / "loads").read_text() == "plain"


@pytest.mark.parametrize("where", ["task", "factory"])
def test_an_expected_error_reaches_the_driver_as_itself(runner, where):
    def fail(*_):
        raise InputError("no such model")

    stage = Stage(fail) if where == "task" else PoolStage(fail)
    with pytest.raises(InputError, match=r"^no such model$"):
        list(runner.run([1], [stage, Stage(lambda n: n + 1)]))


@pytest.mark.parametrize("is_local", [True, False])
def test_an_error_stops_the_items_that_are_still_waiting(ray_address, tmp_path, is_local):
    runner = RayRunner("local" if is_local else ray_address)

    def fail(number):
        (tmp_path / str(number)).touch()
        raise InputError("the disk is full")

    with runner:
        with pytest.raises(InputError) as held:  # its traceback keeps the dataset alive
            list(runner.run(range(200), [Stage(fail)]))
        assert list(runner.run([-1], [Stage(abs)])) == [1]
    assert not [thread for thread in threading.enumerate() if "StreamingExecutor" in thread.name]
    assert len(list(tmp_path.iterdir())) < 200
    assert held.value.exit_code == 1


def test_a_bug_keeps_its_traceback(runner):
    with pytest.raises(Exception, match="ZeroDivisionError") as raised:
        list(runner.run([0], [Stage(lambda n: 1 / n)]))
    assert not isinstance(raised.value, MemcompError)


def test_an_item_that_kills_every_worker_ends_the_job(runner, tmp_path):
    def die(_):
        (tmp_path / str(os.getpid())).touch()
        os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(MemcompError, match="workers kept dying"):
        list(runner.run([1], [Stage(die)]))
    assert len(list(tmp_path.iterdir())) == 1 + RETRIES


def test_gpus_that_never_come_are_asked_for_and_given_up(ray_address, caplog):
    from ray.util import placement_group_table

    caplog.set_level("INFO", "memcomp")
    with (
        RayRunner(ray_address, worker_wait_s=0.5) as runner,
        pytest.raises(UsageError, match=r"can hold 0 after 0.5 s.*--worker-wait"),
    ):
        runner.gpu_workers(2, 64, "H100")
    assert "asked the cluster for 2 model worker(s) with 64 H100 GPU(s)" in caplog.text
    [request] = placement_group_table().values()
    assert list(request["bundles"].values()) == [{"GPU": 64, "accelerator_type:H100": 0.001}] * 2
    assert request["state"] == "REMOVED"


def test_a_local_ray_cannot_grow_so_nothing_is_waited_for(ray_address):
    with RayRunner("local") as runner, pytest.raises(UsageError, match="can hold 0: add GPUs"):
        runner.gpu_workers(1, 64, None)


def test_a_node_that_joins_later_checks_its_folders_before_any_work(
    ray_address, tmp_path, monkeypatch
):
    def hide_the_folder(witnesses):
        for witness in witnesses:
            os.remove(witness.file)  # noqa: PTH107

    folder = Folder(tmp_path)
    stage = Stage(lambda name: folder.write(name, b"work"))
    monkeypatch.setattr("memcomp.dataflow.ray_runner.require_seen_by_workers", hide_the_folder)
    with RayRunner(ray_address) as runner, pytest.raises(UsageError, match="cannot see"):
        list(runner.run(["a", "b"], [stage]))
    assert list(tmp_path.iterdir()) == []
