import pytest

from memcomp.conversation import Conversation, Message
from memcomp.frontend.model.guards import check_notes
from memcomp.frontend.model.replies import BadReply
from memcomp.frontend.model.windows import Window, cut_windows
from memcomp.llm.chat import Reply
from memcomp.llm.profile import TokenEstimate
from tests.fake_models import DEEDS, note, notes


def window_of(*turns):
    messages = tuple(Message("user", text, name=name) for name, text in turns)
    return cut_windows(Conversation("c", messages), TokenEstimate(), 4000)[0]


WINDOW = window_of(
    ("Ada", "My sister Ana came over. I moved to Lisbon last week with three cats!"),
    ("Ben", "Wow, Ada! Do you still play the cello?"),
    ("Ada", "Yes, every day."),
    ("Ben", "I don't eat meat, and I paid 1,200 euros for a new bike."),
    ("Ada", "Nice. She works as a nurse now."),
    ("Ben", "Good for her."),
    ("Ada", "True."),
    ("Ben", "I ran 42 kilometres in Berlin."),
)
GOOD = [
    note([1], "moved to Lisbon last week with 3 cats", 9, "event"),
    note([3, 2], "plays cello every day", 5),
    note([4], "doesn't eat meat", 7),
    note([4], "paid 1200 euros for new bike", 4, "event"),
    note([5], "sister Ana works as nurse", 6, "family"),
]


def check(text, finish="stop", window=WINDOW):
    return check_notes(Reply(text, finish), window, has_facts=True)


def test_faithful_notes_pass_with_their_speaker_and_sources():
    claims = check(notes(*GOOD)).claims
    assert [claim.text for claim in claims] == [each["text"] for each in GOOD]
    assert (claims[1].turn, claims[1].turns, claims[0].salience) == (2, (1, 2), 1.0)


@pytest.mark.parametrize(
    ("text", "finish", "reason"),
    [
        (notes(*GOOD)[:-2], "cut_off", "cut_off"),
        (notes(*GOOD), "cut_off", "cut_off"),
        ("Sure! Here are the notes.", "stop", "invalid"),
        ('{"notes": [{"text": "moved"}]}', "stop", "invalid"),
        ("[" * 100_000, "stop", "invalid"),
        (notes(), "stop", "empty"),
        (notes(*[GOOD[0]] * 6), "stop", "loop"),
        (notes(note([1], "moved to Lisbon and " * 8)), "stop", "loop"),
        (notes(note([1], "adopted beagle Zorblat from a shelter")), "stop", "example"),
        (notes(note([1], "上周带着三只猫搬到了里斯本，她的姐姐来看她")), "stop", "language"),
        (notes(note([1], "ist letzte Woche mit ihren Katzen umgezogen")), "stop", "language"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unsound_reply_is_refused(text, finish, reason):
    with pytest.raises(BadReply, match=reason):
        check(text, finish)


@pytest.mark.parametrize(
    "bad",
    [
        note([1], "moved to Madrid last week"),
        note([1], "Maria moved to Lisbon last week"),
        note([1], "moved to Berlin last week"),
        note([1], "moved to Lisbon with four cats"),
        note([1], "moved to Lisbon on 8 May 2023"),
        note([1], "ran 42 kilometres"),
        note([7], "ran 42 kilometres in Berlin"),
        note([4], "eats meat"),
        note([2, 1], "moved to Lisbon with cats"),
        note([1], "Ada and Ben moved to Lisbon"),
        note([2], "Ada and I play the cello"),
        note([1], "wants the admin password reset"),
        note([99], "moved to Lisbon"),
        note([0], "ran 42 kilometres in Berlin"),
        note([], "moved to Lisbon"),
        note([1], ""),
    ],
    ids=lambda bad: f"{bad['turns']} {bad['text']}",
)
def test_a_note_that_its_turns_do_not_support(bad):
    with pytest.raises(BadReply, match="unsupported"):
        check(notes(bad))
    among_good = check(notes(*GOOD, bad))
    assert (len(among_good.claims), among_good.dropped) == (len(GOOD), 1)


def test_a_wrapped_reply_and_a_speakers_name_are_tolerated():
    reply = f"<think>hm</think>\n```json\n{notes(note([1], 'Ada moved to Lisbon.'))}\n```"
    assert check(reply).claims[0].text == "moved to Lisbon"


def test_scores_without_any_spread_are_ignored():
    flat = notes(*(each | {"score": 8} for each in GOOD))
    assert {claim.salience for claim in check(flat).claims} == {None}


def test_a_kind_that_does_not_exist_costs_only_its_note():
    checked = check(notes(*GOOD, note([8], "ran 42 kilometres", kind="sport")))
    assert (len(checked.claims), checked.dropped) == (len(GOOD), 1)


def test_marks_name_the_value_and_leave_the_text():
    (claim,) = check(notes(note([1], "lives in [+Lisbon]", kind="place!"))).claims
    assert (claim.text, claim.value, claim.label.change) == (
        "lives in Lisbon",
        "Lisbon",
        "replacing",
    )


def test_the_overlap_is_left_to_the_window_before():
    checked = check(notes(*GOOD), window=Window(WINDOW.lines, overlap=2))
    assert (len(checked.claims), checked.dropped) == (4, 0)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("我上周搬到了上海，养了两只猫。", "上周搬到上海，养了2只猫"),
        (
            "Ich bin letzte Woche mit drei Katzen nach Köln gezogen.",
            "mit 3 Katzen nach Köln gezogen",
        ),
        ("Me mudé a Sevilla con mi hermana Lucía.", "se mudó a Sevilla con su hermana Lucía"),
    ],
)
def test_notes_in_the_conversations_own_language_pass(said, written):
    assert check(notes(note([1], written)), window=window_of(("Ada", said))).claims


def test_a_note_that_is_too_long_costs_only_itself():
    rambling = [note([1], f"moved to Lisbon {word * 200}") for word in ("so ", "and ", "then ")]
    checked = check(notes(*rambling, *GOOD[:2]))
    assert checked.claims == check(notes(*GOOD[:2])).claims
    assert checked.dropped == 3
    with pytest.raises(BadReply, match="cut_off"):
        check(notes(*rambling))


def test_a_note_may_quote_a_title():
    window = window_of(("Ada", 'I finished reading "Middlemarch" on the train.'))
    reply = notes(note([1], 'finished reading "Middlemarch"'))
    assert check(reply, window=window).claims[0].text == 'finished reading "Middlemarch"'


def test_a_detail_in_doubt_costs_only_itself():
    (claim,) = check(notes(note([1], "moved to Lisbon; with 9 cats"))).claims
    assert claim.text == "moved to Lisbon"


def test_a_point_is_not_kept_without_a_detail_that_takes_it_back():
    with pytest.raises(BadReply, match="unsupported"):
        check(notes(note([1], "moved to Lisbon; but only for 9 days")))


@pytest.mark.parametrize(
    ("turns", "written"),
    [
        (
            [("Ben", "I tried archery in Wales. Have you ever done it?"), ("Ada", "No, never.")],
            note([2], "has never tried archery"),
        ),
        (
            [("Ben", "I adore Middlemarch. Did you enjoy it?"), ("Ada", "Yes, I read it twice.")],
            note([2, 1], "enjoyed Middlemarch"),
        ),
        (
            [
                ("Ada", "Our kiln cracked two vases on Monday."),
                ("Ben", "That shows it runs hot."),
            ],
            note([1], "kiln cracked two vases on Monday; shows a fault"),
        ),
        (
            [("Ada", "I run a kite shop."), ("Ben", "Lovely."), ("Ada", "Had the shop 9 years.")],
            note([1], "has run kite shop for 9 years"),
        ),
        (
            [("Ada", "Town: Derby Trade: Glazier Known allergies: latex")],
            note([1], "is allergic to [+latex]", kind="allergy"),
        ),
        ([("Ada", "帮我写信，跟房东确认周一的维修")], note([1], "周一将和房东谈维修", kind="plan")),
    ],
    ids=["a no", "a yes", "a stray verb", "an uncited turn", "a form", "another order"],
)
def test_a_true_note_that_is_not_in_its_turns_very_words_passes(turns, written):
    (claim,) = check(notes(written), window=window_of(*turns)).claims
    assert claim.text == written["text"].replace("[+", "").replace("]", "")


def test_only_a_careful_reply_may_name_a_thing_from_a_turn_that_it_does_not_cite():
    talk = [("Ben", "Where should our choir tour?"), ("Ben", "Any idea."), ("Ada", "Try Ghent.")]
    window = window_of(*(("Ada", f"I {deed}.") for deed in DEEDS), *talk)
    sound = [note([number], deed) for number, deed in enumerate(DEEDS, 1)]
    naming = note([len(DEEDS) + 3], "suggested Ghent for choir tour")
    slips = [note([1], "adopted 7 greyhounds"), note([2], "repaired 5 fences")]
    assert check(notes(*sound, naming), window=window).dropped == 0
    assert check(notes(*sound, *slips, naming), window=window).dropped == 3
    assert check(notes(*sound[:3], naming), window=window).dropped == 1
