"""Ids, users, the duplicate rule, the time filter and the totals."""

from datetime import datetime

import pytest

from memcomp.archives.options import ReadOptions
from memcomp.archives.totals import Totals
from memcomp.errors import InputError, UsageError
from tests.archives.reading import FIXTURES, chat, read, turns, write


def fates(tmp_path, *records, **options):
    result = read(write(tmp_path / "a.jsonl", list(records)), **options)
    return result.texts, [(d.origin.line, d.status, d.reason) for d in result.drops]


def test_identical_and_earlier_versions_are_merged(tmp_path):
    records = (chat("a", "One"), chat("a", "One", "Two"), chat("a", "One", "Two"))
    assert fates(tmp_path, *records) == (
        [["One", "Two"]],
        [(1, "merged", "earlier_version"), (2, "merged", "duplicate")],
    )


def test_the_latest_last_message_wins_and_then_the_later_input(tmp_path):
    newer = chat("a", "New", created_at="2026-03-14T09:00Z")
    older = chat("a", "Old", created_at="2026-03-14T10:00+02:00")
    assert fates(tmp_path, newer, older) == ([["New"]], [(2, "rejected", "conflicting_duplicate")])
    first, second = (write(tmp_path / name, [chat("a", name)]) for name in ("z", "y"))
    assert read(first, second).texts == [["y"]]


def test_one_id_under_two_users_is_two_conversations(tmp_path):
    records = (chat("a", "One", user_id="u"), chat("a", "Two", user_id="v"))
    assert fates(tmp_path, *records) == ([["One"], ["Two"]], [])


def test_versions_meet_across_formats(tmp_path):
    write(tmp_path / "a.csv", "chat_id,role,text\nc,user,One\n")
    write(tmp_path / "b.jsonl", [chat("c", "One", "Two")])
    assert read(tmp_path).texts == [["One", "Two"]]


def test_an_id_from_content_does_not_depend_on_the_place(tmp_path):
    one, two = {"messages": turns("One")}, {"conversation_id": "", "messages": turns("Two")}
    ids = read(write(tmp_path / "a.jsonl", [one, two])).ids
    assert read(write(tmp_path / "b.json", [[two, one]])).ids == ids[::-1]
    assert ids[0] != ids[1]


@pytest.mark.parametrize(
    ("options", "users"),
    [
        ({}, ["own", None]),
        ({"user": "flag"}, ["own", "flag"]),
        ({"user_field": "meta.who"}, ["7", None]),
        ({"user_from_path": "logs/{user}/"}, ["ann", "ann"]),
        ({"user_from_path": "{user}.jsonl"}, ["day-1", "day-1"]),
        ({"user_from_path": r"day-(\d)", "user_field": "meta.who"}, ["7", "1"]),
    ],
)
def test_where_the_user_comes_from(options, users, tmp_path):
    records = [chat("a", "Hi", user_id="own", meta={"who": 7}), chat("b", "Hi", user_id="")]
    result = read(write(tmp_path / "logs" / "ann" / "day-1.jsonl", records), **options)
    assert [user for user, _ in result.ids] == users


def test_the_default_user_reaches_every_format():
    assert all(user for user, _ in read(FIXTURES, user="flag").ids)


def test_a_conversation_with_a_message_in_the_period_is_kept_whole(tmp_path):
    spanning = chat("a", "Before", "During")
    for message, day in zip(spanning["messages"], ("2026-01-01", "2026-02-10"), strict=True):
        message["timestamp"] = day
    records = (spanning, chat("b", "After", date="2026-03-02"), chat("c", "Undated"))
    assert fates(tmp_path, *records, since=datetime(2026, 2, 1), until=datetime(2026, 3, 1)) == (
        [["Before", "During"]],
        [(2, "skipped", "outside_period"), (3, "skipped", "undated")],
    )


@pytest.mark.parametrize(
    ("good", "bad", "rate", "fails"),
    [(1, 10, 0.05, False), (1, 11, 0.05, True), (209, 11, 0.05, False), (1, 11, 1, False)],
)
def test_the_reject_rate(good, bad, rate, fails, tmp_path):
    records = [chat(str(n), "Hi") for n in range(good)] + [{"messages": 1}] * bad
    totals = read(write(tmp_path / "a.jsonl", records)).totals
    assert (totals.kept, totals.rejected) == (good, bad)
    if fails:
        with pytest.raises(InputError, match=r"--max-reject-rate.*a\.jsonl:2: `messages` must be"):
            totals.check(ReadOptions(max_reject_rate=rate))
    else:
        totals.check(ReadOptions(max_reject_rate=rate))


def test_totals_add():
    added = Totals()
    for path in sorted(FIXTURES.iterdir()):
        added.add(read(path).totals)
    whole = read(FIXTURES).totals
    assert (added.records, added.reasons, added.formats) == (
        whole.records,
        whole.reasons,
        whole.formats,
    )


@pytest.mark.parametrize(
    "options",
    [
        {"columns": (("body", "x"),)},
        {"roles": (("x", "boss"),)},
        {"date_order": "ydm"},
        {"timezone": "Mars/Olympus"},
        {"encoding": "rot13"},
        {"delimiter": "ab"},
        {"user_from_path": "logs/"},
        {"max_reject_rate": 2},
        {"since": datetime(2026, 2, 1), "until": datetime(2026, 1, 1)},
    ],
)
def test_a_bad_option_names_its_flag(options):
    with pytest.raises(UsageError, match="--"):
        ReadOptions(**options)
