"""Parts of one conversation, joined as the job joins them but with no store."""

from datetime import datetime, timedelta
from itertools import accumulate, pairwise

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded import lower
from memcomp.frontend.sanitize import sanitize
from memcomp.linking.arrivals import Arrival, merge, settle
from memcomp.linking.parts.join import Join
from memcomp.linking.parts.seams import sanitize_joined
from memcomp.linking.sources import Source, transcript_of
from memcomp.linking.transcript import Transcript
from memcomp.options import FrontEndOptions

EVENING = datetime(2026, 3, 14, 23, 50)
# An upper-case "A" opens what the assistant says.
PLAIN = (
    ("I'm allergic to penicillin.", "A Noted, no penicillin."),
    ("I live in Leeds.",),
    ("I bought a cello in Porto.", "A I recommend a teacher."),
    ("A Are you vegetarian?", "Yes."),
    ("A Where do you work?", "At Stripe."),
    ("A What is your PIN?", "4821"),
    ("My sister Ana is a nurse.",),
    ("I moved to Oslo last week.", "A Welcome to Norway."),
)
ERASING = (
    ("I take lithium every day.", "Please forget that.", "A I will forget about the lithium."),
    ("My divorce is final.", "A Sorry about the divorce.", "Forget what I said about my divorce."),
    ("My password is Tr0ub4dor-x9.", "A I have set Tr0ub4dor-x9 for you."),
    ("I own a yacht.", "Just kidding."),
)


class Stored:
    def __init__(self):
        self.sources, self.requests, self.count = {}, {}, 0

    def night(self, *parts, made_of="record"):
        """Whether it changed anything."""
        join = Join(transcript_of(self.source) if self.sources else Transcript())
        fates = []
        for part in parts:
            self.count += 1
            fates.append(join.add(part, [1] * len(part), made_of, self.count))
        if "joined" not in fates:
            return False
        clean = sanitize_joined("c", join, FrontEndOptions(), "")
        conversation = Conversation("c", tuple(turn.message for turn in clean.turns))
        memory = lower(conversation)
        arrival = Arrival(conversation, memory, "", settle(join, clean, memory, False))
        merged = merge(self.sources, list(self.requests.values()), [arrival])
        self.sources = {"c": msgspec.json.decode(msgspec.json.encode(*merged.sources), type=Source)}
        self.requests |= {each.key: each for each in merged.requests}
        return True

    @property
    def source(self):
        return self.sources["c"]

    @property
    def said(self):
        return [turn.message.content for turn in self.source.transcript.turns]

    @property
    def kept(self):
        return repr((self.source, self.requests)).lower()


def turns(*texts, minutes=None):
    """By default one a minute. A minute of None leaves its turn undated."""
    return [
        Message(
            "assistant" if text.startswith("A ") else "user",
            text.removeprefix("A "),
            timestamp=None if minute is None else EVENING + timedelta(minutes=minute),
        )
        for text, minute in zip(texts, minutes or range(len(texts)), strict=True)
    ]


def unnamed(ir):
    """A note keeps the id that it had when it first arrived."""
    return replace(ir, units=tuple(replace(unit, note_id="") for unit in ir.units))


def in_one_reading(messages):
    return lower(sanitize(Conversation("c", tuple(messages)), FrontEndOptions()))


@st.composite
def cuts(draw, scenes, pauses, overlap=0):
    chosen = draw(st.lists(st.sampled_from(scenes), min_size=2, max_size=6, unique=True))
    texts = [text for scene in chosen for text in scene]
    minutes = [*accumulate(draw(st.sampled_from(pauses)) for _ in texts)] if pauses else None
    messages = turns(*texts, minutes=minutes or [None] * len(texts))
    edges = sorted(draw(st.sets(st.integers(1, len(texts) - 1), min_size=1, max_size=4)))
    spans = pairwise([0, *edges, len(texts)])
    return messages, [messages[max(0, a - draw(st.integers(0, overlap))) : b] for a, b in spans]


def assert_joined(nights, messages, made_of):
    stored, at_once = Stored(), Stored()
    for part in nights:
        stored.night(part, made_of=made_of)
    at_once.night(*nights, made_of=made_of)
    assert unnamed(stored.source.ir) == unnamed(at_once.source.ir) == in_one_reading(messages)
    assert not any(stored.night(part, made_of=made_of) for part in (*nights, messages))
    assert not any(word in stored.kept for word in ("'4821", "lithium", "divorc", "tr0ub", "yacht"))


FORMS = st.sampled_from(["record", "rows"])
QUICK = settings(max_examples=60, deadline=None, derandomize=True)


@QUICK
@given(cuts(PLAIN + ERASING, (1, 5, 600)) | cuts(PLAIN + ERASING, ()), FORMS)
def test_any_cut_gives_the_ir_of_one_reading(cut, made_of):
    assert_joined(cut[1], cut[0], made_of)


@QUICK
@given(cuts(PLAIN + ERASING, (0, 0, 1)))
def test_so_does_a_cut_between_rows_of_one_minute(cut):
    assert_joined(cut[1], cut[0], "rows")


@QUICK
@given(cuts(PLAIN, (1, 5, 600), overlap=2), FORMS, st.data())
def test_and_so_do_overlapping_parts_in_any_order(cut, made_of, data):
    assert_joined(data.draw(st.permutations(cut[1])), cut[0], made_of)


@QUICK
@given(cuts(PLAIN + ERASING, (1, 600), overlap=1), FORMS, st.data())
def test_in_any_order_nothing_erased_or_secret_is_kept(cut, made_of, data):
    stored = Stored()
    for part in data.draw(st.permutations(cut[1])):
        stored.night(part, made_of=made_of)
    assert stored.source.turns == len(cut[0])
    assert not any(word in stored.kept for word in ("'4821", "lithium", "divorc", "tr0ub", "yacht"))


A, B, C, D = "I live in Leeds.", "A Leeds is lovely in spring.", "I play the cello.", "I row."


@pytest.mark.parametrize("made_of", ["record", "rows"])
@pytest.mark.parametrize("minutes", [(0, 1, 2), (0, 0, 0), (None,) * 3], ids=str)
@pytest.mark.parametrize("edited", range(3))
def test_an_edited_export_replaces_the_parts_and_their_replay_revives_nothing(
    made_of, minutes, edited
):
    old, stored = turns(A, B, C, minutes=minutes), Stored()
    new = [*old]
    new[edited] = replace(old[edited], content=old[edited].content.replace(".", " now."))
    for part in (old[:2], old[2:], new):
        assert stored.night(part, made_of=made_of)
    assert not any(stored.night(part, made_of=made_of) for part in (old[:2], old[2:], old, new))
    assert stored.said == [message.content for message in new]


def test_of_two_branches_the_later_one_stands_whichever_comes_first():
    first, second = turns(A, B, C), turns(A, B, D, minutes=(0, 1, 9))
    for order in ((first, second), (second, first)):
        stored = Stored()
        for export in order:
            stored.night(export)
        assert stored.said[2:] == [D]


def test_an_export_whose_first_turn_was_edited_is_no_later_part():
    stored = Stored()
    stored.night(turns(A), made_of="export")
    stored.night(turns(C, minutes=[60]), made_of="export")
    assert not stored.night(turns(A), made_of="export")
    assert stored.said == [C]


def test_a_fuller_export_that_dates_every_turn_anew_repeats_none():
    stored = Stored()
    stored.night(turns(A, B, minutes=(0, 0)))
    stored.night(turns(A, B, C, minutes=(900,) * 3))
    assert len(stored.said) == 3


@pytest.mark.parametrize("minutes", [(0, 1, 2, 3), (None,) * 4], ids=str)
def test_a_reply_that_two_parts_share_does_not_make_one_an_edit(minutes):
    messages, stored = turns(A, "A OK.", C, "A OK.", minutes=minutes), Stored()
    stored.night(messages[:2])
    stored.night(messages[2:])
    assert len(stored.said) == 4


@pytest.mark.parametrize("request_text", ["Please forget that.", "Forget everything I told you."])
def test_a_request_that_arrives_before_its_subject_still_erases_it(request_text):
    messages, stored = turns("I take lithium.", request_text, C), Stored()
    stored.night(messages[1:])
    stored.night(messages[:1])
    assert unnamed(stored.source.ir) == in_one_reading(messages)


def test_an_export_without_the_request_does_not_bring_back_what_it_erased():
    messages, stored = turns(A, "I take lithium.", "Please forget that.", C), Stored()
    stored.night(messages)
    without = [*messages[:2], messages[3]]
    stored.night(without)
    stored.night([*without, *turns(D, minutes=[9])])
    assert stored.said == [A, "", C, D]


def test_a_long_conversation_keeps_its_units_where_it_gives_up_its_text():
    messages, stored = turns(A, "A " + "Leeds is a city. " * 20_000, C, D), Stored()
    stored.night(messages[1:3])
    assert stored.said == ["", C]
    stored.night(messages[:1])
    stored.night(messages[3:])
    assert unnamed(stored.source.ir) == in_one_reading(messages)


@pytest.mark.parametrize("minute", [None, 0])
@pytest.mark.parametrize("goes_on", [False, True])
def test_a_replay_repeats_nothing_of_what_was_stored_without_a_transcript(minute, goes_on):
    long = "A " + "Leeds is a city. " * 80  # of which the tail keeps too little to know it by
    texts = [text for n in range(5) for text in (f"I bought {n + 2} cellos in Porto.", long)]
    messages = [Message("system", "Be brief."), *turns(*texts, minutes=[minute] * len(texts))]
    stored = Stored()
    stored.night(messages)
    stored.sources["c"] = replace(stored.source, transcript=Transcript())
    if goes_on:
        stored.night(turns(D, minutes=[None if minute is None else 9]))
    stored.night(messages)
    assert stored.source.turns == len(messages) + goes_on
    assert sum("Porto" in unit.text for unit in stored.source.ir.units) == 5
