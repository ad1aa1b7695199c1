from memcomp.ir.units import Entity, Memory, Unit
from memcomp.options import Weights
from memcomp.selection.importance import Importance


def test_a_note_without_its_details_earns_only_part_of_a_models_score():
    text, short = "bought kayak - red, inflatable, for Windermere", "bought kayak"
    unit = Unit("m0", "event", "user", text, (0,), short=short, origin="model", salience=1.0)
    memory = Memory((Entity("user", "user", "User", (0,)),), (unit,))
    (full, _), (cut, _) = Importance(memory, memory, Weights()).appraise(
        unit, [(text, 9), (short, 2)]
    )
    assert 0 < cut < full / 3
