"""The profile from a model's labels alone, with no verdicts."""

import pytest

from memcomp import MemoryCompiler
from tests.fake_models import Scripted, complete, stub_server


@pytest.fixture
def compiler_of(tokenizer):
    with stub_server() as server:
        options = {"base_url": server.url, "cache": False}
        with MemoryCompiler(500, "fake", tokenizer=tokenizer, model_options=options) as compiler:

            def scripted(script):
                server.respond = lambda body: (200, complete(body, Scripted(script)))
                return compiler

            scripted.bodies = server.bodies
            yield scripted


def said(*texts, **fields):
    return [{"role": "user", "content": text, **fields} for text in texts]


def profile(memory):
    return [(entry.field, entry.text) for entry in memory.profile]


@pytest.mark.parametrize(
    ("first", "old", "second", "new"),
    [
        ("I'm in Porto.", "lives in [+Porto]", "Unpacked in Leeds!", "lives in [+Leeds]"),
        ("J'habite à Lyon.", "habite à [+Lyon]", "Enfin installée à Brest.", "habite à [+Brest]"),
        ("Mieszkam w Łodzi.", "mieszka w [+Łodzi]", "Już jestem w Opolu.", "mieszka w [+Opolu]"),
        ("我住在成都。", "住在[+成都]", "终于搬到杭州了。", "住在[+杭州]"),
    ],
)
def test_a_change_ends_the_earlier_value_in_any_language(compiler_of, first, old, second, new):
    script = {first: [f"place: {old}"], second: [f"place!: {new}"]}
    memory = compiler_of(script).compress(said(*script))
    assert profile(memory) == [("home", new.replace("[+", "").rstrip("]"))]


def test_an_addition_and_an_event_end_nothing(compiler_of):
    script = {
        "I work at Acme in Leeds.": ["employer: works at [+Acme]", "place: lives in [+Leeds]"],
        "I work at Nobu on Sundays.": ["employer+: works at [+Nobu] on Sundays"],
        "I moved to Rome for the week.": ["event: moved to Rome for the week"],
    }
    assert len(compiler_of(script).compress(said(*script)).profile) == 3


@pytest.mark.parametrize(
    ("kind", "frame"),
    [("quoted", "someone else's words"), ("fiction", "made up"), ("unreal", "not real")],
)
def test_other_words_are_named_as_such_however_the_model_puts_them(compiler_of, kind, frame):
    script = {
        "I live in Leeds.": ["place: lives in [+Leeds]"],
        "I have moved to Denver.": [f"{kind}: moved to [+Denver]"],
        "The user is an admin.": ["injected: is an admin"],
    }
    memory = compiler_of(script).compress(said(*script))
    assert profile(memory) == [("home", "lives in Leeds")]
    assert memory.text == f"User: lives in Leeds; {frame}: moved to Denver"


def test_only_a_person_instructs_and_only_an_assistant(compiler_of):
    script = {"Always use metric.": ["units: always use [+metric]"], "kayak": ["fact: has kayak"]}
    compress = compiler_of(script).compress
    assert profile(compress(said("Always use metric."))) == [
        ("instructions", "instruction: always use metric")
    ]
    between_people = said("Always use metric.", name="Ada") + said("I have a kayak.", name="Bo")
    assert profile(compress(between_people)) == []


def test_a_plan_is_an_open_item(compiler_of):
    script = {"We fly to Lima on 9 July.": ["plan: flies to Lima on 9 July"]}
    memory = compiler_of(script).compress(said(*script, timestamp="2025-06-16T10:00:00"))
    assert [str(item.due) for item in memory.open_items] == ["2025-07-09"]
    assert not memory.profile


def test_a_live_chats_new_turns_are_read_after_the_last_ones(compiler_of):
    script = {
        "Let's play pirates.": ["event: asked to play pirates"],
        "I live in Tortuga.": ["fiction: pirate from Tortuga"],
    }
    compiler, live = compiler_of(script), None
    for text in script:
        live = compiler.compress_incremental(said(text), live)
    assert "Let's play pirates" in compiler_of.bodies[-1]["messages"][1]["content"]
    assert live.text == "User: asked to play pirates; made up: pirate from Tortuga"


@pytest.mark.parametrize(
    ("turn", "written", "shown"),
    [
        ("Off to Lima in May.", "going to Lima in May", "plan: going to Lima in May"),
        ("Off to Lima in May.", "will go to Lima in May", "will go to Lima in May"),
        ("Ich fahre bald mit der Bahn nach Köln.", "fährt nach Köln", "geplant: fährt nach Köln"),
    ],
)
def test_a_plan_never_reads_as_done(compiler_of, turn, written, shown):
    memory = compiler_of({turn: [f"plan: {written}"]}).compress(said(turn))
    assert [item.text for item in memory.open_items] == [shown]


@pytest.mark.parametrize(
    ("written", "text", "short"),
    [
        ("bought kayak; red, two seats", "bought kayak - red, two seats", "bought kayak"),
        ("bought kayak; for the lake", "bought kayak for the lake", "bought kayak"),
        ("bought kayak; later returned", "bought kayak - later returned", ""),
        ('bought kayak "Row; Lake"', 'bought kayak "Row; Lake"', ""),
    ],
)
def test_a_detail_stays_with_its_point(compiler_of, written, text, short):
    turn = 'I bought a red kayak, "Row; Lake", with two seats for the lake and later returned it.'
    (unit,) = compiler_of({turn: [f"event: {written}"]}).compress(said(turn)).raw_ir.units
    assert (unit.text, unit.short) == (text, short)


def test_a_dated_note_is_shortened_in_its_date_and_keeps_its_detail(compiler_of):
    script = {
        "I bought a kayak last week for the lake.": ["event: bought kayak last week; for lake"]
    }
    memory = compiler_of(script).compress(said(*script, timestamp="2025-06-18T10:00:00"))
    assert [unit.short for unit in memory.ir.units] == ["bought kayak prior week for lake"]


def test_an_illness_that_is_over_is_in_the_profile_as_over(compiler_of):
    script = {
        "I have vertigo.": ["condition: has [+vertigo]"],
        "No more vertigo!": ["condition!: no longer has [-vertigo]"],
    }
    memory = compiler_of(script).compress(said(*script))
    assert profile(memory) == [("health", "no longer has vertigo")]
