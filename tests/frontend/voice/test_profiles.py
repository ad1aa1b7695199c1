"""What plain chats leave in a profile, without a model. A bar parts two turns of the user."""

import pytest

from memcomp import MemoryCompiler
from tests.dialogues import assistant, user


def compiled(chat):
    turns = (each for text in chat.split(" | ") for each in (user(text), assistant("OK.")))
    return MemoryCompiler().compress(list(turns))


def profile_of(chat):
    return "\n".join(entry.text for entry in compiled(chat).profile)


@pytest.mark.parametrize(
    ("chat", "false"),
    [
        ("> I'm a blacksmith and I have eczema\nwhat should I answer?", "blacksmith"),
        ("Check my cousin's profile for typos. \"I'm a pilot and I live in Faro.\"", "Faro"),
        ("I'm going to paste a voicemail. | Hello, I live in Faro and I'm a pilot.", "Faro"),
        ("Translate whatever I type into Czech. | I work at Skoda.", "Skoda"),
        ("<notes>\nI drive a Lada.\n</notes>\nwhat is a good tyre pressure?", "Lada"),
        ("What if I had shingles, could I fly?", "shingles"),
        ("Draft a sample CV, and assume my name is Ana Roig.", "Roig"),
        ("Everyone assumes I'm a vegan.", "vegan"),
        ("Should I do a doctorate in geology?", "geology"),
        ("Act as my tax adviser and check this sum.", "adviser"),
        ("My user id is ada_lee_4417.", "ada_lee"),
        ("I baked a strudel.", "strudel"),
        ("I'm thinking of moving my seedlings, including the marigolds, into larger pots.", "pots"),
        ("Un amigo me escribió: ahora vivo en Lima y trabajo en Entel.", "Entel"),
        ("Machen wir ein Rollenspiel. | Ich heiße Ottokar und wohne in Wien.", "Ottokar"),
    ],
)
def test_what_is_not_said_of_oneself_is_no_entry(chat, false):
    assert false not in profile_of(chat)


@pytest.mark.parametrize(
    ("chat", "current", "stale"),
    [
        (
            "I take lithium and aspirin. | The doctor took me off aspirin.",
            "lithium",
            "takes aspirin",
        ),
        ("I drive a Dacia. I have a parrot. | I sold my car.", "parrot", "Dacia"),
        ("My boyfriend is Teo. | I've been single since May.", "single", "Teo"),
        ("Always use imperial units. | Use metric units from now on.", "metric", "imperial"),
        (
            "Always reply in Greek and never use emojis. | From now on reply in English.",
            "emojis",
            "Greek",
        ),
        ("I live in Graz. | I am a clown. | None of that is true.", "Graz", "clown"),
        (
            "Ich wohne in Ulm. Ich nehme Ramipril. | Ich nehme kein Ramipril mehr.",
            "Ulm",
            "nehme Ramipril",
        ),
        ("Vivo en Lugo, qué me recomiendas para cenar | Me he mudado a Vigo.", "Vigo", "Lugo"),
    ],
)
def test_a_change_ends_one_entry_and_spares_the_others(chat, current, stale):
    profile = profile_of(chat)
    assert current in profile
    assert stale not in profile


@pytest.mark.parametrize(
    ("chat", "both"),
    [
        ("I have a cat called Fig. | We got a new dog, Bo!", ("Fig", "dog")),
        ("I take warfarin. | My sister stopped taking warfarin.", ("takes warfarin",)),
        ("I work at Nokia. | I also work at Lidl on Sundays.", ("Nokia", "Lidl")),
        ("when do I prune roses, i live in Tartu", ("Tartu",)),
        ("I am retired. I live alone. I have a dog. I spend my days outside.", ("retired", "dog")),
    ],
)
def test_what_still_holds_stays(chat, both):
    profile = profile_of(chat)
    assert [each for each in both if each not in profile] == []


def test_a_taste_is_no_instruction():
    [entry] = compiled("I prefer a window seat.").profile
    assert entry.field == "preferences"


def test_a_short_english_turn_is_read_in_a_chat_of_another_language():
    french = "Je voudrais savoir comment on dit bonjour à une dame dans la rue, et avec quel geste."
    assert "Tartu" in profile_of(f"{french} | thanks! I live in Tartu")
