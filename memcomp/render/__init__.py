"""Selected notes to text, in one of five styles."""

from collections.abc import Callable

from memcomp.ir.units import Memory
from memcomp.options import Style
from memcomp.render.as_json import JsonLayout
from memcomp.render.layout import Layout
from memcomp.render.narrative import NarrativeLayout
from memcomp.render.notes import NotesLayout
from memcomp.render.profile import ProfileLayout
from memcomp.render.subjects import SubjectsLayout


def layout_for(style: Style, memory: Memory) -> Layout:
    layouts: dict[Style, Callable[[Memory], Layout]] = {
        "notes": NotesLayout,
        "subjects": SubjectsLayout,
        "narrative": NarrativeLayout,
        "json": JsonLayout,
        "profile": ProfileLayout,
    }
    return layouts[style](memory)
