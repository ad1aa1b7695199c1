from datetime import date

import pytest

from memcomp.ir.units import Memory, Unit
from memcomp.passes.resolve_dates import resolve_dates


@pytest.mark.parametrize(
    ("phrase", "day", "short"),
    [
        ("yesterday", 12, "prior day"),
        ("yesterday", 1, "28 February"),
        ("last week", 12, "prior week"),
        ("last year", 12, "prior year"),
        ("five years ago", 12, "five years earlier"),
        ("this month", 12, "that month"),
    ],
)
def test_a_short_date_counts_from_the_heading(phrase, day, short):
    unit = Unit("u0", "event", "user", f"sold piano {phrase}", (0,), said=date(2025, 3, day))
    [resolved] = resolve_dates(Memory(units=(unit,)))[0].units
    assert resolved.short == f"sold piano {short}"
