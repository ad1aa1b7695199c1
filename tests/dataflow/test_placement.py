import pytest

from memcomp.dataflow.placement import TASK_WORKER, model_workers

A100 = {"GPU": 4, "accelerator_type:A100": 1}
HEAD = {"memory": 8e9}


@pytest.mark.parametrize(
    ("nodes", "gpus", "accelerator", "room"),
    [
        ([HEAD, A100, A100], 2, None, 4),
        ([A100, {"GPU": 8, "accelerator_type:L4": 1}], 1, "A100", 4),
        ([{"GPU": 1}], 0.5, None, 2),
        ([{"GPU": 2}], 0.4, None, 4),
        ([HEAD], 1, None, 0),
        ([{"GPU": 1}, {"GPU": 1}], 2, None, 0),
        ([A100], 1, "H100", 0),
    ],
)
def test_a_workers_gpus_are_on_one_node(nodes, gpus, accelerator, room):
    assert model_workers(1, gpus, accelerator).room(nodes) == room


def test_a_task_needs_a_whole_cpu():
    assert TASK_WORKER.room([HEAD, A100, {"CPU": 0.5}, {"CPU": 0.5}]) == 0
    assert TASK_WORKER.room([HEAD, {"CPU": 8}]) == 8
