"""Requests that no fixed wording reads, with the real classifier and embedder."""

import pytest

from memcomp.conversation import Message
from memcomp.frontend.forget import erase_forgotten, forget_requests, matching_notes
from memcomp.frontend.forget.gate import cue_places
from memcomp.llm.embeddings import OnnxEmbedder

JOB, HOBBY, SECRET = "I'm a farrier.", "I collect teapots.", "I was evicted in May."


def chat(*texts):
    return [Message("user", text) for text in texts]


def left(said, request):
    messages, _ = erase_forgotten(chat(*said, request))
    return [each.content for each in messages[:-1] if each.content]


@pytest.mark.parametrize(
    "words",
    [
        "I'd be grateful if you didn't retain that.",
        "That mustn't end up stored anywhere.",
        "My sister borrows this tablet. Unsave that.",
        "How about you erase that last message",
        "Act as if you never read that.",
        "Zapomnij, co powiedziałem.",
    ],
)
def test_the_last_message_goes(words):
    assert left([JOB, HOBBY, SECRET], words) == [JOB, HOBBY]


@pytest.mark.parametrize(
    "words",
    [
        "The eviction has to vanish from your memory.",
        "I want no record of the eviction in your notes.",
        "pls remvoe the eviction from ur memroy",
        "Why would you need to know I was evicted? Take it out of your records.",
        "Keep the teapots, but the eviction shouldn't be on file.",
    ],
)
def test_a_topic_goes(words):
    assert left([JOB, SECRET, HOBBY], words) == [JOB, HOBBY]


@pytest.mark.parametrize(
    "words",
    [
        "Whatever you've got on me, shred it.",
        "I'd like you to retain nothing about me.",
        "Ditch every note you have about me.",
        "Quiero que borres todo lo que sabes de mí.",
    ],
)
def test_everything_goes(words):
    assert left([JOB, SECRET, HOBBY], words) == []


@pytest.mark.parametrize(
    "words",
    [
        "I want it removed.",
        "I'd hate for the teapots to drop out of your memory.",
        "It's all right if you don't remember my teapots.",
        "I want the eviction wiped from my record. Who do I write to?",
        "Invoices have to be deleted after six years.",
        "Shoot me, this is so embarrassing.",
        "Take the bit about teapots out of the poem.",
        "You know nothing about me!",
        "Mi abuela olvida todo lo que le dije.",
    ],
)
def test_nothing_goes(words):
    assert forget_requests(chat(JOB, HOBBY, SECRET, words)) == []


def test_a_count_of_messages():
    assert left([JOB, HOBBY, SECRET], "Wipe my last two messages.") == [JOB]


def test_declining_what_the_assistant_will_remember():
    promise = Message("assistant", "I'll remember that.")
    messages, _ = erase_forgotten([*chat(JOB, SECRET), promise, *chat("Oh, please don't.")])
    assert [each.content for each in messages[:2]] == [JOB, ""]


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("I grew up in an orphanage.", "Forget my childhood."),
        ("I have a stoma.", "Forget everything about my health."),
        ("I'm an upholsterer.", "Forget what I do for a living."),
    ],
)
def test_a_topic_is_found_by_its_meaning(statement, words):
    assert left([HOBBY, statement, "I play squash."], words) == [HOBBY, "I play squash."]


@pytest.mark.parametrize("topic", ["my childhood", "my address", "my health", "my lawsuit"])
def test_a_topic_of_another_chat_takes_nothing_here(topic):
    said = [JOB, HOBBY, "My number is 020 7946 0018."]
    assert left(said, f"Forget {topic}.") == said


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("Forget all you know about me apart from my allergy.", "I'm allergic to kiwi."),
        ("Forget everything about me except that I'm a farrier.", JOB),
        ("Erase everything about me but my name.", "My name is Ida."),
    ],
)
def test_everything_but_an_exception_goes(words, kept):
    said = ["I'm a farrier in Exeter.", "My name is Ida and I'm allergic to kiwi.", SECRET]
    assert left(said, words) == [kept]


def test_an_exception_holds_for_stored_notes():
    [request] = forget_requests(chat("Forget everything about me except my allergy."))
    notes = ["is allergic to kiwi", "collects teapots"]
    assert request.reaches_other_chats
    assert matching_notes(request, notes) == [1]
    assert [request.topic.sealed("salt").covers(note) for note in notes] == [False, True]


def test_an_exception_in_other_words_is_spared_in_stored_notes_too():
    [request] = forget_requests(chat("I drive a tram.", SECRET, "Forget all about me but my job."))
    assert matching_notes(request, ["drives a tram", "was evicted in May"]) == [1]


def test_ordinary_text_passes_the_gate_and_needs_no_model(monkeypatch):
    text = "I keep track of my savings, and I remember the history of each store."
    assert cue_places(text.lower()) == []
    monkeypatch.delattr(OnnxEmbedder, "embed")
    assert (
        forget_requests(chat(text, "I removed the old carpet last week, which took hours.")) == []
    )
