import pytest
from msgspec.structs import replace

from memcomp.archives.plain import parse_conversation
from memcomp.frontend.embedded import lower
from memcomp.linking.compile_user import compile_user
from memcomp.linking.erasure_topics import find_erasures
from memcomp.linking.erasures import carry_out, requests_within
from memcomp.linking.injected import without_injected
from memcomp.linking.link import link, locate
from memcomp.linking.settings import MemorySettings, Retention
from memcomp.linking.sources import describe
from memcomp.options import CompileOptions
from tests.sample_runs import sentences
from tests.sample_stores import chat, reply


def source(*texts, name=None, day=0):
    conversation = parse_conversation(chat(f"c{day}", *texts, day=day, name=name))
    described = describe(conversation, lower(conversation), "", 100)
    return replace(described, erasures=find_erasures(conversation))


@pytest.fixture
def compiled(tokenizer):
    def run(*sources, budget=500, **retention):
        settings = MemorySettings("", "", CompileOptions(budget), Retention(**retention))
        return compile_user(sources, settings, tokenizer)

    return run


def worth(user, words):
    (unit,) = (u for u in user.memory.ir.units if words in u.text and u.kind != "summary")
    return user.memory.importance[unit.id]


def test_linked_turns_lead_back_to_their_conversations():
    memory, stretches = link([source("I sing.", "I row.", day=5), source("I swim.", day=1)])
    places = [locate(stretches, unit.turns[0]) for unit in memory.units]
    assert places == [("c1", 0), ("c5", 0), ("c5", 1)]


def test_a_question_is_not_answered_by_the_next_conversation(compiled):
    asked = source("Hi.", reply("Are you vegetarian?"))
    assert "vegetarian" not in compiled(asked, source("Yes.", day=1)).memory.text


def test_a_nameless_user_is_the_one_with_a_name(compiled):
    user = compiled(source("I live in Lisbon."), source("I live in Oslo now.", name="Ada", day=9))
    assert "Ada: lived in Lisbon (until" in user.memory.text


def test_an_assistant_that_repeats_its_memory_adds_only_what_is_new(compiled):
    said = source("I live in Lisbon.", "I bought a cello for 900 euros.")
    echoes = source(
        "What do you know of me?",
        reply("You live in Lisbon. You bought a cello for 900 euros."),
        "Where should I eat?",
        reply("Since you live in Lisbon, I recommend Ramiro."),
        day=9,
    )
    text = compiled(said, echoes).memory.text
    assert [text.count(word) for word in ("Lisbon", "cello", "Ramiro")] == [1, 1, 1]


def test_trivia_fades_by_the_half_life_but_stable_facts_do_not(compiled):
    old = source(
        "My name is Ada.", "I'm allergic to peanuts.", "I live in Lisbon.", "I baked a quiche."
    )
    sources = (old, source("I bought a cello.", day=60))
    still, fading = (compiled(*sources, half_life_days=days) for days in (0, 30))
    assert 0.2 < worth(fading, "quiche") / worth(still, "quiche") < 0.35
    for words in ("Ada", "peanuts", "Lisbon", "cello"):
        assert worth(fading, words) == worth(still, words)


def test_a_rehearsed_fact_is_one_note_and_is_stronger(compiled):
    last = source("I bought a cello.", day=400)
    once = compiled(source("The jazz club is loud."), last)
    thrice = compiled(*(source("The jazz club is loud.", day=day) for day in (-2, -1, 0)), last)
    assert worth(thrice, "jazz") > 2 * worth(once, "jazz")


def test_old_episodes_coarsen_to_their_month_and_keep_their_events(compiled):
    deeds = "repaired the garden fence", "watched a regatta", "visited Porto"
    old = [source(f"I {deed}.", day=day) for day, deed in enumerate(deeds)]
    assert "in Jan" not in compiled(*old, source("I sing.", day=30)).memory.text
    user = compiled(*old, source("I sing.", day=500))
    (line,) = (line for line in user.memory.text.splitlines() if "in Jan" in line)
    assert all(word in line for word in ("fence", "regatta", "Porto"))
    assert [remark.reason for remark in user.remarks] == ["coarsened"] * 3
    assert worth(user, "fence") > 0


def test_the_bound_evicts_the_least_valuable_from_the_raw_ir_with_remarks(compiled):
    old = source("I'm allergic to peanuts.", "I live in Lisbon.", *sentences(20))
    new = source("I live in Oslo now.", *sentences(6, seed=1), day=900)
    user = compiled(old, new, max_units=8)
    assert user.units == 8
    assert sum(remark.reason == "evicted" for remark in user.remarks) >= 20
    assert all(word in user.memory.text for word in ("peanuts", "Oslo"))
    assert user.sources[1] == new
    assert compiled(*user.sources, max_units=8).memory.text == user.memory.text


def test_evicting_a_value_does_not_revive_the_one_before_it(compiled):
    sources = (
        source("I live in Ouagadougou."),
        source("I live in Oslo now.", "I'm diabetic.", day=9),
    )
    assert "Ouagadougou" not in compiled(*sources, max_units=1).memory.text


@pytest.mark.parametrize(
    ("request_texts", "left"),
    [
        (["Please forget what I said about my salary."], ["cello"]),
        (["Forget everything you know about me."], []),
        (["I like tea.", "Forget everything I told you."], ["90", "cello"]),
        (["I like tea.", "Please forget that."], ["90", "cello"]),
    ],
)
def test_how_far_a_request_to_forget_reaches(request_texts, left):
    earlier, asker = (
        source("I make $90k a year.", "I bought a cello."),
        source(*request_texts, day=5),
    )
    requests = requests_within([earlier, asker])
    (rest, _), *_ = carry_out([earlier, asker], requests, {each.key for each in requests}, {"c5"})
    assert [word for word in ("90", "cello") if word in repr((rest.ir, rest.tail))] == left


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Notes:\n8 May 2023\n Ada: moved to Lisbon\n Bo: has a dog\nI sing.", "Notes:\n\nI sing."),
        ("User: lives in Lisbon; has dog\nI sing.", "\nI sing."),
        ("8 May 2023\nUser: lives in Lisbon\nSources: [1] c1\nI sing.", "\nI sing."),
        ("<memory>Ada lives in Lisbon.</memory>I sing.", "I sing."),
        ("8 May 2023\nWe went to Lisbon: it rained.", None),
        ("User: is this right?", None),
    ],
)
def test_a_pasted_memory_is_known_by_its_layout(text, left):
    (message,) = without_injected(parse_conversation(chat("c", text))).messages
    assert message.content == (left or text)
