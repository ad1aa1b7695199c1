import pytest

from memcomp import MemoryCompiler
from memcomp.compiler import compile_memory
from memcomp.ir.units import Entity, Memory, Unit
from memcomp.options import CompileOptions, Weights
from memcomp.selection.importance import Importance
from tests.dialogues import assistant, diary, user


def importance(dialogue, phrase, **options):
    memory = MemoryCompiler(**options).compress(dialogue)
    notes = [unit for unit in memory.ir.units if phrase in unit.text and unit.kind != "relation"]
    return memory.importance[notes[0].id]


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        (user("I'm allergic to nuts."), "allergic to nuts"),
        (user("Always answer in French."), "always answer in French"),
        (user("Remember that I like the blue one."), "likes blue one"),
        (user("Keep it simple, ok", pin=True), "Keep it simple, ok"),
        (user("the small room is better", pin=True), "small room is better"),
    ],
)
def test_health_instructions_and_pins_come_before_richer_facts(message, kept):
    dialogue = [message | {"timestamp": "2023-11-19T09:00:00"}, *diary()]
    assert kept in MemoryCompiler(24).compress(dialogue).text


def test_a_pin_comes_before_health():
    dialogue = [user("I have asthma."), user("My locker code word is heron.", pin=True)]
    assert MemoryCompiler(9).compress(dialogue).text == "User: locker code word is heron"


def test_between_people_remember_is_only_advice():
    dialogue = [user("Remember, you deserve a holiday.", name="Ada"), user("Ha.", name="Bo")]
    assert not any(
        "pinned" in unit.tags for unit in MemoryCompiler().compress(dialogue).raw_ir.units
    )


def test_a_quoted_title_counts_each_of_its_names():
    def worth(title):
        return importance(
            [user(f'I bought a copy of "{title}".'), *diary()], title, token_budget=60
        )

    assert worth("Middle Harbour") > 1.2 * worth("Middlemarch")


def test_things_outrank_rare_talk():
    dialogue = [user("I'm taking a cooking class. I'm riding a rollercoaster of epic vibes.")]
    assert MemoryCompiler(8).compress(dialogue).text == "User: taking cooking class"


def test_the_users_words_outrank_code_and_tool_output():
    code = "\n".join(f"value_{n} = compute_{n}(Alpha{n}, Beta{n})" for n in range(200))
    call = {
        "id": "1",
        "type": "function",
        "function": {"name": "read", "arguments": '{"p":"a.py"}'},
    }
    dialogue = [
        user(f"We deploy from Frankfurt.\n```python\n{code}\n```"),
        assistant("", tool_calls=[call]),
        {"role": "tool", "tool_call_id": "1", "content": code},
        user("Our database is Postgres 16."),
    ]
    text = MemoryCompiler(20).compress(dialogue).text
    assert "Frankfurt" in text
    assert "Postgres 16" in text
    assert "compute" not in MemoryCompiler().compress(dialogue).text


@pytest.mark.parametrize(
    ("signal", "dialogue", "phrase"),
    [
        ("recency", [user("I keep bees."), user("I repair clocks.")], "clocks"),
        ("frequency", [user("I keep bees."), user("I keep bees.")], "bees"),
        ("centrality", [user("My sister Ana paints."), user("I skied with Ana.")], "skied"),
        ("novelty", [user("I flew to Tbilisi.")], "Tbilisi"),
        ("specificity", [user("I saw Tbilisi, Oslo and Quito.")], "Tbilisi"),
        ("type", [user("I adopted a puppy.")], "puppy"),
    ],
)
def test_each_weight_scales_its_signal(signal, dialogue, phrase):
    off, usual, doubled = (importance(dialogue, phrase, weights={signal: w}) for w in (0, 1, 2))
    assert off < usual < doubled


def test_emphasis_lets_a_note_fade(tokenizer):
    raw = MemoryCompiler().compress([user("I flew to Tbilisi. I keep bees.")]).raw_ir

    def text(emphasis):
        options = CompileOptions(budget_tokens=9)
        return compile_memory(
            raw, source_tokens=9, tokenizer=tokenizer, options=options, emphasis=emphasis
        ).text

    assert text(None) == "User: flew to Tbilisi"
    assert text({"u0.0": 0.01}) == "User: keeps bees"


def test_many_good_notes_that_cannot_be_chosen_do_not_leave_the_budget_empty():
    # Each of these is valued highly by itself, but needs a note that is too long to fit.
    towns = [
        f"Town{letter}{other}" for letter in "abcdefghijklmnop" for other in "abcdefghijklmnop"
    ]
    opening = "I am " + " ".join(["quiet"] * 100) + " near the kayak."
    said = " ".join([opening, *(f"It visited {town} and Oslo." for town in towns)])
    dialogue = [user(said), user("I want a better system for my general notes.")]
    assert "better system" in MemoryCompiler(40).compress(dialogue).text


def test_between_people_only_an_illness_comes_before_all_else():
    def is_first(text):
        people = tuple(Entity(f"user:{name}", "user", name, (0,)) for name in ("Ada", "Bo"))
        unit = Unit("u0", "fact", "user:Ada", text, (0,), tags=("health", "own", "self"))
        memory = Memory(people, (unit,))
        return Importance(memory, memory, Weights()).estimate(unit) > 1e6

    assert is_first("is allergic to walnuts")
    assert not is_first("stretching helps posture")


def test_a_reply_that_opens_with_a_new_name_outranks_its_later_sentences():
    filler = " The path is pleasant and the views are wide in every season." * 8
    reply = f"A path climbs Kestrel Ridge.{filler} A path climbs Heron Ridge."
    dialogue = [user("Which walk is best?"), assistant(reply)]
    assert importance(dialogue, "Kestrel") > 2 * importance(dialogue, "Heron")
