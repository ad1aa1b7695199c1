import random
from itertools import pairwise
from pathlib import Path

import pytest

from memcomp.store.folder import Folder, StorageError
from memcomp.store.spill import (
    MAX_PART_BYTES,
    SLOTS,
    Part,
    Spill,
    SpillWriter,
    plan_parts,
    read_part,
)

EVERYTHING = Part(0, 0, SLOTS)


def test_each_line_comes_back_once_in_the_part_that_holds_its_slot(tmp_path):
    rng = random.Random(0)
    slots = [0, SLOTS - 1, 7, 7, *(rng.randrange(SLOTS) for _ in range(3000))]
    lines = [b"%d %d %s" % (slot, n, b"x\r" * rng.randrange(600)) for n, slot in enumerate(slots)]
    writer = SpillWriter(Folder(tmp_path), "spill", buffer_bytes=500_000)
    for slot, line in zip(slots, lines, strict=True):
        writer.add(slot, line)
    spills = writer.finish()
    found = {part: list(read_part(Folder(tmp_path), spills, part)) for part in plan_parts(spills)}
    assert len(spills) > 1
    assert len(found) > 1
    assert sorted(line for held in found.values() for line in held) == sorted(lines)
    for part, held in found.items():
        assert all(part.start <= int(line.split()[0]) < part.stop for line in held)


@pytest.mark.parametrize("size", [1, 10**6, 10**8, 10**11, 10**13])
def test_parts_cover_every_slot_once(size):
    parts = plan_parts([Spill("spill", size)])
    assert (parts[0].start, parts[-1].stop) == (0, SLOTS)
    assert all(left.start < left.stop == right.start for left, right in pairwise(parts))
    assert size / len(parts) <= MAX_PART_BYTES or len(parts) == SLOTS


def test_no_lines_give_no_files_and_no_parts(tmp_path):
    assert plan_parts(SpillWriter(Folder(tmp_path), "spill").finish()) == []
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "damage", [lambda b: b[:100], lambda b: b[:-3], lambda b: b[:-9] + b"?" * 9]
)
def test_a_damaged_spill_is_never_read_as_fewer_lines(tmp_path, damage):
    writer = SpillWriter(Folder(tmp_path), "spill")
    writer.add(5, b"one line of a conversation")
    [spill] = writer.finish()
    file = Path(tmp_path, spill.name)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(StorageError, match=spill.name):
        list(read_part(Folder(tmp_path), [spill], EVERYTHING))
