import csv
import io
from itertools import permutations

import pytest

from memcomp.archives.options import ReadOptions
from memcomp.archives.plan import plan_shards
from memcomp.archives.read import read_shard
from memcomp.archives.records import Dropped
from tests.archives.reading import read, write

COLUMNS = ("chat_id", "user_id", "role", "text", "timestamp")
SHAPES = [
    *permutations(COLUMNS[1:]),
    COLUMNS,
    ("chat_id", "user_id", "role", "text"),
    ("text", "role", "user_id"),
    ("user_id", "prompt", "response"),
    ("user_id", "response", "prompt"),
    ("prompt", "response", "user_id"),
    ("user_id", "prompt", "response", "timestamp"),
    ("channel", "user_id", "role", "text", "rating"),
]
OWN_COLUMNS = "the table's own columns"
HONEST = [
    "Dear Bob,\n\nWell, I think, on balance, yes, we should go.\nThanks, Ada",
    "Parse this:\nname,age,city\nbob,31,New York\ncy,40,Leeds",
    "a,b,c,d,e\n1,2,3,4,5\n6,7,8,9,10",
    "login,2026-03-14 09:30:00\nlogout,2026-03-14 09:31:00",
    "7,ok,eu,2026-03-14 09:30:00\n8,ok,us,2026-03-14 09:31:00\n9,no,us,2026-03-14 09:32:00",
    'He said "no",\nand left.\n',
    "def f(a,b,c):\n    return g(a,b,c) + the rest of it",
    OWN_COLUMNS,
]


def row(columns, user, text):
    values = {"chat_id": f"c-{user}", "user_id": user, "role": "user", "response": "Noted"}
    values |= {"timestamp": "2026-03-14 09:30:00", "text": text, "prompt": text}
    return [values.get(name, "web") for name in columns]


def unquoted(columns, said, delimiter=","):
    rows = [columns, *(row(columns, *each) for each in said)]
    return "\n".join(map(delimiter.join, rows)) + "\n"


def stray(between, last='My TV is 55"'):
    others = [(f"bob{n}", "I was diagnosed with HIV") for n in range(between)]
    return [("ada", '"Big Blue, my boat'), *others, ("cy", last), ("dee", "I like tea")]


@pytest.mark.parametrize("columns", SHAPES, ids="-".join)
def test_swallowed_rows_are_one_reject_that_quotes_nobody(columns, tmp_path):
    for delimiter, between in [(",", 1), ("\t", 0), (";", 3), ("|", 1)]:
        result = read(write(tmp_path / "a.csv", unquoted(columns, stray(between), delimiter)))
        assert [user for user, _ in result.ids] == ["dee"]
        [drop] = result.drops
        assert (drop.origin.line, drop.reason, drop.records) == (2, "bad_row", between + 2)
        assert f"line {between + 3}" in drop.detail
        assert not any(word in drop.detail for word in ("HIV", "bob", "TV"))


@pytest.mark.parametrize("columns", SHAPES, ids="-".join)
def test_a_quote_that_is_never_closed_costs_no_other_row(columns, tmp_path):
    result = read(write(tmp_path / "a.csv", unquoted(columns, stray(1, "My TV is large"))))
    assert [user for user, _ in result.ids] == ["bob0", "cy", "dee"]
    assert result.rejects == [(2, "bad_row")]


@pytest.mark.parametrize(
    "lines",
    [
        ['1,ada,user,"Well, my boat,2026-03-14', '2,bob,user,HIV, and a 55",2026-03-14'],
        ['1,ada,user,"Cut off', "2,bob,user,HIV,2026-03-14", '3,cy,user,55",2026-03-14'],
        ['1,ada,user,"My boat,', '2,bob,bot,HIV 55",'],
        ['1,ada,user,"Boat,2026-03-14', "2,bob,user,HIV,2026-03-14", 'and a 55",2026-03-14'],
        [
            '1,ada,user,"Boat,2026-03-14',
            "",
            "2,bob,user,HIV,14 March 2026",
            '3,cy,guru,5",1773480600',
        ],
        ['1,"ada,user,Boat,2026-03-14', "2,bob,user,HIV,2026-03-14", '3,cy",user,Hi,2026-03-14'],
        ['1,ada,"user,Boat,2026-03-14', "2,bob,user,HIV,2026-03-14", '3,cy,user",Hi,2026-03-14'],
    ],
)
def test_rows_that_are_damaged_in_other_ways_too(lines, tmp_path):
    content = "\r\n".join([",".join(COLUMNS), *lines, "4,dee,user,Tea,2026-03-14"])
    result = read(write(tmp_path / "a.csv", content))
    assert (result.texts, result.rejects) == ([["Tea"]], [(2, "bad_row")])
    assert "HIV" not in result.drops[0].detail


def test_swallowed_rows_that_a_spreadsheet_saved_in_another_shape(tmp_path):
    rows = csv.reader(io.StringIO(unquoted(COLUMNS, stray(2)).replace("Blue,", "Blue")))
    content = io.StringIO()
    csv.writer(content, delimiter=";").writerows([*cells[::-1], "web"] for cells in rows)
    result = read(write(tmp_path / "a.csv", content.getvalue()))
    assert (result.texts, result.rejects) == ([["I like tea"]], [(2, "bad_row")])


def test_thousands_of_rows_in_a_file_larger_than_a_shard(tmp_path):
    path = write(tmp_path / "a.csv", unquoted(COLUMNS, stray(5000)))
    shards = plan_shards([str(path)], ReadOptions(), shard_bytes=4096)
    records = [record for shard in shards for record in read_shard(shard, ReadOptions())]
    assert [each.records for each in records if isinstance(each, Dropped)] == [5002]
    assert "HIV" not in repr(records)


@pytest.mark.parametrize("columns", SHAPES, ids="-".join)
def test_honest_cells_of_several_lines_are_read(columns, tmp_path):
    pasted = "Why does this fail?\n" + unquoted(columns, [("bob", "Hello"), ("cy", "Bye")])
    texts = [pasted.strip() if text is OWN_COLUMNS else text for text in HONEST]
    content = io.StringIO()
    csv.writer(content).writerows(
        [columns, *(row(columns, f"u{n}", t) for n, t in enumerate(texts))]
    )
    result = read(write(tmp_path / "a.csv", content.getvalue()))
    assert result.drops == []
    assert [said[0] for said in result.texts] == texts
