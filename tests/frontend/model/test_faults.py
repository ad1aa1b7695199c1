"""A small model's kinds of fault beside true notes. A model wrote and labelled all of them.

In `faults/`, a scene is its turns, then lines of `VERDICT TURNS KIND: TEXT`. The verdict is `+` for
a true note, or else the kind of fault. Tune the guards on `tuning.txt` alone.
"""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from memcomp.conversation import Conversation, Message
from memcomp.frontend.model.guards import note_fault
from memcomp.frontend.model.replies import Note
from memcomp.frontend.model.windows import cut_windows
from memcomp.llm.profile import TokenEstimate

NOTE = re.compile(r"(\+|[a-z]+) ([\d,]+) (\S+): (.+)")


def message(line):
    name, text = line.split(": ", 1)
    return Message(name, text) if name in ("user", "assistant") else Message("user", text, name)


def refusals(name):
    """For each verdict, its notes and whether the guards refuse them."""
    found = defaultdict(list)
    for scene in (Path(__file__).parent / "faults" / name).read_text().split("===\n")[1:]:
        lines = scene.splitlines()
        turns = tuple(message(line) for line in lines if not NOTE.fullmatch(line))
        (window,) = cut_windows(Conversation("c", turns), TokenEstimate(), 4000)
        for verdict, cited, kind, text in (m.groups() for m in map(NOTE.fullmatch, lines) if m):
            note = Note(tuple(map(int, cited.split(","))), kind, text, 5)
            found[verdict].append((text, note_fault(note, window) is not None))
    return found


def share(notes):
    return sum(is_refused for _, is_refused in notes) / len(notes)


@pytest.mark.parametrize("name", ["tuning.txt", "held_out.txt"])
def test_most_faults_are_caught_and_few_true_notes_lost(name):
    found = refusals(name)
    assert share(found.pop("+")) <= 0.05
    assert share([note for notes in found.values() for note in notes]) >= 0.8
