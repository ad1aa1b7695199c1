"""The stored turns hold nothing that left the notes, and no more text than joining needs."""

import pytest

from tests.sample_runs import sentences
from tests.sample_stores import chat, reply

TOLD = chat("a", "I was diagnosed with lupus in 2019.")
REQUEST = "Forget I have lupus."


def system(text):
    return {"role": "system", "content": text}


def is_stored(nights, word):
    nights.store.vacuum(0)
    return word in nights.everything()


def test_a_memory_in_a_system_message_is_never_stored(nights):
    prompt = system("Be kind.\nUser: was diagnosed with lupus in 2019")
    first, second = chat("b", prompt, "I sing."), chat("b", prompt, "I row.", day=1)
    for part in (first, second):
        nights(part)
    assert not is_stored(nights, "lupus")
    assert not nights(first, second)["committed"]


@pytest.mark.parametrize(
    "opening",
    [
        [system("You are a translator."), "Good morning."],
        [system("Stay in character as an innkeeper."), "A room, please."],
        [*sentences(3), "Let's role-play a spy film.", *sentences(8, seed=1)],
    ],
    ids=["task", "game", "idle game"],
)
@pytest.mark.parametrize("steps_out", [False, True])
def test_a_frame_outlasts_its_text(nights, opening, steps_out):
    nights(chat("b", *opening), chat("c", "I bought a cello.", day=40))
    assert not any(is_stored(nights, word) for word in ("translator", "innkeeper", "spy film."))
    words = "Out of character: " * steps_out + "Forget everything you know about me."
    nights(chat("b", words, day=41))
    assert ("cello" in nights.text()) != steps_out


def test_only_the_latest_undated_conversations_keep_all_their_text(nights):
    nights(chat("c", *sentences(2), "I finally bought a cello!", *sentences(8, seed=1), day=None))
    nights(*(chat(f"d{n}", "I sing.", day=None) for n in range(29)))
    assert is_stored(nights, "i finally bought a cello!")
    nights(chat("e", "I row.", day=None))
    assert not is_stored(nights, "i finally bought a cello!")
    assert nights.store.recall("cello", "ada").notes


def test_a_forgotten_conversation_takes_the_assistants_echoes_of_it(nights):
    echo = reply("You told me that you were diagnosed with lupus in 2019.")
    nights(TOLD, chat("c", "I sing. Any tips?", echo, day=2))
    nights.store.forget(conversation_id="a")
    assert not is_stored(nights, "lupus")
    assert "sings" in nights.text()


@pytest.mark.parametrize("is_asked_first", [True, False])
def test_a_request_reaches_what_the_assistant_repeats_before_the_next_run(nights, is_asked_first):
    advice = reply("Given your lupus diagnosis, rest often. I recommend a humidifier.")
    later = [chat("b", REQUEST, day=1), chat("c", "I sing. Any tips?", advice, day=2)]
    for each in (TOLD, *(later if is_asked_first else later[::-1])):
        nights(each)
    assert not is_stored(nights, "lupus")
    assert all(word in nights.text() for word in ("sings", "humidifier"))


@pytest.mark.parametrize(("said", "day"), [("My lupus flared up.", 2), ("I sing.", 9)])
def test_but_not_once_the_user_raises_it_or_the_memory_is_fresh(nights, said, day):
    advice = reply("I recommend sunscreen for your lupus.")
    nights(TOLD, chat("b", REQUEST, day=1), chat("c", said, advice, day=day))
    assert "sunscreen" in nights.text()
