from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memcomp.language.times import replace_times, resolve_times

MONDAY = date(2023, 5, 8)


def rewritten(text, said=MONDAY, tense=None):
    return replace_times(text, resolve_times(text, said, "en", tense))


REWRITES = [
    ("ran yesterday", "ran on 7 May"),
    ("Yesterday I ran", "On 7 May I ran"),
    ("ran the day before yesterday", "ran on 6 May"),
    ("flying the day after tomorrow", "flying on 10 May"),
    ("exam tmrw", "exam on 9 May"),
    ("exam tomorrow morning", "exam on morning of 9 May"),
    ("saw Dune last nite", "saw Dune on night of 7 May"),
    ("dinner tonight", "dinner on night of 8 May"),
    ("ran last Friday", "ran on 5 May"),
    ("ran on last Fri", "ran on 5 May"),
    ("ran last Monday", "ran on 1 May"),
    ("party this Friday", "party on 12 May"),
    ("party next Monday", "party on 15 May"),
    ("party on Friday next week", "party on 19 May"),
    ("met last week on Tuesday", "met on 2 May"),
    ("ran last week", "ran in week of 1 May"),
    ("met her last week", "met her in week of 1 May"),
    ("ran the week before last", "ran in week of 24 April"),
    ("camped last weekend", "camped on weekend of 6 May"),
    ("camped this past weekend", "camped on weekend of 6 May"),
    ("camped two weekends ago", "camped on weekend of 29 April"),
    ("moved last month", "moved in April"),
    ("moving next month", "moving in June"),
    ("moved last year", "moved in 2022"),
    ("moved earlier this year", "moved earlier in 2023"),
    ("moved last spring", "moved in spring 2022"),
    ("moved last fall", "moved in fall 2022"),
    ("skied last winter", "skied in winter 2022/23"),
    ("sailing this summer", "sailing in summer"),
    ("moved last August", "moved in August 2022"),
    ("moved in May last year", "moved in May 2022"),
    ("moved last year in June", "moved in June 2022"),
    ("married on June 3rd last year", "married on 3 June 2022"),
    ("moved three years ago", "moved in 2020"),
    ("moved 2 yrs ago", "moved in 2021"),
    ("moved twenty-five years ago", "moved in 1998"),
    ("moved about 3 years ago", "moved around 2020"),
    ("moved six months ago", "moved in November 2022"),
    ("hiked two Saturdays ago", "hiked on 29 April"),
    ("sailed two summers ago", "sailed in summer 2021"),
    ("made one last week", "made one in week of 1 May"),
    ("painted this last week", "painted this in week of 1 May"),
    ("paid $25 about a month ago", "paid $25 around April"),
    ("ate last night's pasta", "ate the 7 May night pasta"),
    ("exam 2moro", "exam on 9 May"),
    ("moved 3yrs ago", "moved in 2020"),
    ("moved a week ago", "moved in week of 1 May"),
    ("moved 10 days ago", "moved on 28 April"),
    ("exam is in 3 days", "exam is on 11 May"),
    ("exam two weeks from now", "exam in week of 22 May"),
    ("exam a week from tomorrow", "exam on 16 May"),
    ("sick since yesterday", "sick since 7 May"),
    ("away until next week", "away until week of 15 May"),
    ("due by tomorrow", "due by 9 May"),
    ("moved the call to tomorrow", "moved the call to 9 May"),
    ("quit at the end of last month", "quit at the end of April"),
    ("fitter than last year", "fitter than in 2022"),
    ("the job I applied for last week", "the job I applied for in week of 1 May"),
    ("the gig I went to yesterday", "the gig I went to on 7 May"),
    ("Ana stopped by yesterday", "Ana stopped by on 7 May"),
    ("lost yesterday's game", "lost the 7 May game"),
    ("missed last week’s class", "missed the week-of-1-May class"),
    ("beat last year's time", "beat the 2022 time"),
    ("tomorrow's my birthday", "9 May is my birthday"),
    ("Last month was hard", "April was hard"),
    ("the game yesterday was close", "the game on 7 May was close"),
    ("left yesterday and is back tomorrow", "left on 7 May and is back on 9 May"),
]


@pytest.mark.parametrize(("text", "expected"), REWRITES)
def test_a_relative_phrase_becomes_a_date(text, expected):
    assert rewritten(text) == expected


@pytest.mark.parametrize("tense", [None, "past", "future"])
@pytest.mark.parametrize(
    "text",
    [
        "moved a few days ago",
        "moved recently",
        "moved a couple of weeks ago",
        "moved two or three years ago",
        "moved 2-3 years ago",
        "moved 1.5 years ago",
        "moved over 5 years ago",
        "moved half a year ago",
        "died out 65 million years ago",
        "built 500 years ago",
        "my last year at school",
        "her last year at school",
        "Ana's last week at work",
        "the last week of June",
        "over the last month",
        "in the past year",
        "this past year",
        "this last week was hard",
        "the critics of today",
        "the day before the wedding",
        "the next week we left",
        "party next Friday",
        "camping next weekend",
        "swims every Friday",
        "swims on Fridays",
        "works Monday to Friday",
        "a Black Friday deal",
        "this may be wrong",
        "when I last sat there",
        "it feels like yesterday",
        "like there's no tomorrow",
        "made me who I am today",
        "in today's world",
        "reads USA Today",
        "watches Last Week Tonight",
        'loves "Yesterday" by the Beatles',
        "calls date.today() twice",
        "see example.com/today",
        "saw 4 cities in 3 days",
        "hasn't run in 2 years",
        "this time last year",
        "flying tomorrow, May 9th",
        "on Friday, May 5",
    ],
)
def test_other_phrases_stay_as_said(text, tense):
    assert rewritten(text, tense=tense) == text


@pytest.mark.parametrize(
    ("text", "tense", "expected"),
    [
        ("dentist on Friday", "past", "dentist on 5 May"),
        ("dentist on Friday", "future", "dentist on 12 May"),
        ("dentist on Friday two weeks ago", "past", "dentist on Friday in week of 24 April"),
        ("dentist on Friday in week of 24 April", "past", "dentist on Friday in week of 24 April"),
        ("dentist on Friday", None, "dentist on Friday"),
        ("dentist on Monday", "past", "dentist on Monday"),
        ("hike this weekend", "past", "hike on weekend of 6 May"),
        ("hike this weekend", "future", "hike on weekend of 13 May"),
        ("hike over the weekend", "past", "hike on weekend of 6 May"),
        ("Rome in two weeks", "future", "Rome in week of 22 May"),
        ("wrote it in two weeks", "past", "wrote it in two weeks"),
    ],
)
def test_tense_settles_the_direction(text, tense, expected):
    assert rewritten(text, tense=tense) == expected


def test_the_year_is_written_where_it_differs():
    assert rewritten("yesterday", date(2024, 1, 1)) == "on 31 December 2023"
    assert rewritten("yesterday", date(2024, 3, 1)) == "on 29 February"
    assert rewritten("next month", date(2023, 12, 31)) == "in January 2024"


@pytest.mark.parametrize(
    ("text", "start", "end", "precision", "relative"),
    [
        ("last week", "2023-05-01", "2023-05-07", "week", True),
        ("last weekend", "2023-05-06", "2023-05-07", "weekend", True),
        ("last spring", "2022-03-01", "2022-05-31", "season", True),
        ("on 3 June 2021", "2021-06-03", "2021-06-03", "day", False),
        ("on June 3rd", "2023-06-03", "2023-06-03", "day", False),
        ("2021-06-03", "2021-06-03", "2021-06-03", "day", False),
        ("25/12/2021", "2021-12-25", "2021-12-25", "day", False),
        ("in February 2020", "2020-02-01", "2020-02-29", "month", False),
        ("in week of 1 May", "2023-05-01", "2023-05-07", "week", False),
        ("since 2019", "2019-01-01", "2019-12-31", "year", False),
    ],
)
def test_a_mention_has_its_days(text, start, end, precision, relative):
    (mention,) = resolve_times(text, MONDAY)
    assert (str(mention.start), str(mention.end)) == (start, end)
    assert (mention.precision, mention.relative) == (precision, relative)
    assert (mention.replacement is not None) == relative


@pytest.mark.parametrize("text", ["31 February", "3/4/2021", "all 5 may come", "in 2000 steps"])
def test_what_is_no_certain_date_is_not_reported(text):
    assert resolve_times(text, MONDAY) == []


def test_the_edge_of_the_calendar_is_no_error():
    assert resolve_times("yesterday or last spring", date.min) == []


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(REWRITES), st.integers(0, 800), st.sampled_from([None, "past", "future"]))
def test_resolving_twice_changes_nothing(case, days, tense):
    said = MONDAY + timedelta(days)
    once = rewritten(case[0], said, tense)
    assert rewritten(once, said, tense) == once
