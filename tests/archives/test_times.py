from datetime import datetime

import pytest

from memcomp.archives.records import Unreadable
from memcomp.archives.times import Clock
from tests.archives.reading import read, write


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (
            "2026-03-14T09:30:00",
            [
                *("2026-03-14 09:30:00.000", "2026/03/14 09:30", "14/03/2026 09:30", 46095.395833),
                *("3/14/26 9:30 AM", "14.03.2026 09:30", "14-Mar-2026 09:30", "20260314T093000"),
                *(
                    "March 14th, 2026 at 9:30\u202fam",
                    "9:30 am on 14 March, 2026",
                    "20260314093000",
                ),
                "2026年3月14日 09:30",
            ],
        ),
        (
            "2026-03-14T09:30:00+00:00",
            [
                *(1773480600, 1773480600.0, "1773480600000", 1773480600 * 10**6, "1.7734806E+12"),
                *(str(1773480600 * 10**9), "2026-03-14T09:30:00Z", "2026-03-14 09:30:00 UTC"),
                *("Sat, 14 Mar 2026 09:30:00 GMT", {"$date": {"$numberLong": "1773480600000"}}),
            ],
        ),
        (
            "2026-03-14T09:30:00+01:00",
            [
                *("2026-03-14 09:30:00+01", "2026-03-14 09:30 CET", "2026-03-14 09:30 GMT+1"),
                *("2026-03-14 09:30:00 Europe/Paris", "2026-03-14T09:30+01:00[Europe/Paris]"),
                "Sat Mar 14 2026 09:30:00 GMT+0100 (Central European Standard Time)",
                "2026-03-14 09:30:00 +0100 CET",
                "14/Mar/2026:09:30:00 +0100",
            ],
        ),
        ("2026-03-14T00:00:00", ["2026-03-14", "20260314", "14 March 2026"]),
    ],
)
def test_spellings(expected, spellings):
    assert {str(s): Clock().parse(s).isoformat() for s in spellings} == dict.fromkeys(
        map(str, spellings), expected
    )


@pytest.mark.parametrize("value", [None, "", "NULL", 0, float("nan"), "0001-01-01T00:00:00Z"])
def test_no_time_is_no_fault(value):
    warnings = []
    assert Clock(warn=warnings.append).parse(value) is None
    assert warnings == []


@pytest.mark.parametrize("value", ["soon", "09:30", "March 2026", "31/02/2026", 17, True, [], 1e99])
def test_what_is_no_date_is_never_completed_from_today(value):
    warnings = []
    assert Clock(warn=warnings.append).parse(value) is None
    assert "not understood" in warnings[0]


def test_day_or_month_first_is_never_guessed():
    with pytest.raises(Unreadable, match=r"01/02/2026 .* --date-order"):
        Clock().parse("01/02/2026 10:00")
    assert Clock("dmy").parse("01/02/26") == datetime(2026, 2, 1)
    assert Clock("mdy").parse("01/02/26") == datetime(2026, 1, 2)
    assert Clock("ymd").parse("26/02/01") == datetime(2026, 2, 1)


@pytest.mark.parametrize(("later", "month"), [("13/02/2026", 2), ("02/13/2026", 1)])
def test_a_later_date_in_the_file_settles_the_order(later, month, tmp_path):
    text = f"chat_id,role,text,date\na,user,x,01/02/2026\nb,user,y,{later}\n"
    result = read(write(tmp_path / "a.csv", text))
    assert result.conversations[0].messages[0].timestamp.month == month


def test_a_zone_with_several_meanings_needs_the_flag(tmp_path):
    path = write(tmp_path / "a.csv", "chat_id,role,text,time\na,user,x,2026-03-14 09:30 IST\n")
    assert "--timezone" in read(path).totals.warnings()[0]
    [conversation] = read(path, timezone="Asia/Kolkata").conversations
    assert conversation.messages[0].timestamp.isoformat() == "2026-03-14T09:30:00+05:30"


def test_a_later_date_in_the_same_record_settles_the_order(tmp_path):
    text = "[01/02/2026 09:00] User: Hi\n[02/13/2026 09:00] Assistant: Hello\n"
    [conversation] = read(write(tmp_path / "a.txt", text)).conversations
    assert conversation.messages[0].timestamp == datetime(2026, 1, 2, 9)
