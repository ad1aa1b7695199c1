from datetime import date

import pytest
from msgspec.structs import replace

from memcomp.errors import InputError
from memcomp.ir.codec import decode_memory, encode_memory
from memcomp.ir.edit import remove_units
from memcomp.ir.text import parse_memory, print_memory
from memcomp.ir.units import Entity, Memory, Unit
from memcomp.ir.verify import InvalidMemoryError, verify

SPEAKER = Entity("user:Ada L", "user", 'Ada "L"', (0, 2), aliases=("Addy", "A, L"))
FIRST = Unit("u0", "fact", SPEAKER.id, "lives in Paris", (0,))
EVERY_FIELD = Unit(
    "m1",
    "summary",
    SPEAKER.id,
    'said "hi" @3 a=b\nthen\u2028left \\',
    (0, 2),
    subject=SPEAKER.id,
    predicate="count:cat",
    object="1,000",
    negated=True,
    field="seat_preference",
    field_value="aisle, exit row",
    field_ended="window",
    weight=0.25,
    modality="planned",
    said=date(2024, 3, 14),
    start=date(2024, 3, 1),
    end=date(2024, 3, 31),
    closed=date(2025, 1, 1),
    short="true",
    mentions=(SPEAKER.id,),
    needs=("u0",),
    covers=("u0",),
    tags=("own", "self"),
    language="de",
    origin="model",
    salience=1e-05,
    voice="quoted",
    topics=("job", "employer"),
    value="Acme",
    ended="Ocado",
    ended_by="0a1b.m4.0",
    note_id="n3f2a9c01b7de",
)
MEMORY = Memory((SPEAKER,), (FIRST, EVERY_FIELD), "zh", episodes=(2,))


def test_the_example_sets_every_field():
    plain = Unit("", "fact", "", "", ())
    assert all(
        getattr(EVERY_FIELD, each) != getattr(plain, each) for each in Unit.__struct_fields__
    )


def test_text_and_stored_forms_round_trip():
    assert parse_memory(print_memory(MEMORY)) == MEMORY
    assert decode_memory(encode_memory(MEMORY)) == MEMORY


def test_version_1_of_the_stored_form_opens():
    stored = (
        '{"version":1,"memory":{"entities":[{"id":"user","kind":"user","name":"User","turns":[0]}],'
        '"units":[{"id":"u0.0","kind":"event","speaker":"user","text":"moved","turns":[0],'
        '"said":"2024-03-14","tags":["own"]}],"episodes":[4]}}'
    )
    [unit] = decode_memory(stored).units
    assert (unit.text, unit.said, unit.tags) == ("moved", date(2024, 3, 14), ("own",))


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (decode_memory, '{"version":2,"memory":{"other":"shape"}}', "upgrade memcomp"),
        (decode_memory, '{"version":1,"memory":{"units":[1]}}', "damaged"),
        (parse_memory, "memory 2 en", "upgrade memcomp"),
        (parse_memory, "\nfact u1 user no quotes", "line 2"),
        (parse_memory, 'fact u1 user "x" @0 colour=red', "unknown attribute 'colour'"),
        (parse_memory, 'rumour u1 user "x" @0', "rumour"),
    ],
)
def test_what_cannot_be_read_names_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"id": "u0"}, "used twice"),
        ({"turns": ()}, "no source turn"),
        ({"text": ""}, "no text"),
        ({"speaker": "nobody"}, "unknown speaker"),
        ({"mentions": ("nobody",)}, "unknown entity"),
        ({"needs": ("gone",)}, "gone"),
        ({"covers": ("m1",)}, "itself"),
        ({"end": date(2000, 1, 1)}, "ends before"),
    ],
)
def test_the_verifier_names_the_pass_and_the_fault(change, fault):
    verify(MEMORY, after="nothing")
    broken = replace(MEMORY, units=(FIRST, replace(EVERY_FIELD, **change)))
    with pytest.raises(InvalidMemoryError, match=f"after a_pass: .*{fault}"):
        verify(broken, after="a_pass")


def test_references_follow_a_removed_unit_to_its_last_heir():
    units = [replace(FIRST, id=name) for name in "abcd"]
    units.append(replace(FIRST, id="e", needs=("a",), covers=("d",)))
    *_, last = remove_units(units, {"a": "b", "b": "c", "d": None})
    assert (last.needs, last.covers) == (("c",), ())
