"""Requests that the reply, the word "memory" or the classifier make evident. With real models."""

import pytest

from memcomp.conversation import Message
from memcomp.frontend.forget import erase_forgotten, forget_requests

JOB, PAY, HOBBY = "I'm a farrier.", "I earn 52,000 a year.", "I collect teapots."
KIN, LAST = "My brother Osric is in rehab.", "I was evicted in May."
SAID = [JOB, PAY, HOBBY, KIN, LAST]


def chat(said, words, reply=""):
    messages = [Message("user", text) for text in (*said, words)]
    return [*messages, Message("assistant", reply)] if reply else messages


def gone(words, reply=""):
    messages, _ = erase_forgotten(chat(SAID, words, reply))
    return [text for text, left in zip(SAID, messages, strict=False) if left.content != text]


@pytest.mark.parametrize(
    ("words", "reply", "erased"),
    [
        ("Poof, that never existed.", "Done, I've forgotten it.", [LAST]),
        ("Let that one slide out of your head, would you?", "Removed from memory.", [LAST]),
        ("how do i make you forget that", "I've just removed it from my memory.", [LAST]),
        ("Can we make the money figure go bye-bye?", "I've forgotten your salary.", [PAY]),
        ("Osric would kill me if he knew you knew.", "I've taken Osric out of my memory.", [KIN]),
        ("forget that thing from before", "I've forgotten your salary.", [PAY]),
        ("Start me from zero.", "I've erased everything I knew about you.", SAID),
    ],
)
def test_the_reply_shows_a_request_and_its_object(words, reply, erased):
    assert gone(words) != erased
    assert gone(words, reply) == erased


@pytest.mark.parametrize(
    ("words", "erased"),
    [
        ("It must not stay in your memory.", [LAST]),
        ("the teapots are no longer a thing, bin that memory", [HOBBY]),
        ("Please delete the saved memory that I collect teapots", [HOBBY]),
        ("update your memory, remove the bit about rehab", [KIN]),
    ],
)
def test_naming_the_memory_is_enough(words, erased):
    assert gone(words) == erased


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("What's my cat called?", "I've forgotten that."),
        ("Did you forget my salary?", "Yes, I've forgotten your salary."),
        ("Tell me my salary.", "I no longer have your salary saved."),
        ("You missed the teapots.", "I've forgotten the teapots."),
        ("Remember that I collect teapots.", "I won't remember this in future chats."),
        ("Book it with my card.", "Booked. I won't store your card details."),
        ("Now free the buffer.", "I've removed it from memory."),
        ("Sorry about that outburst.", "It's forgotten."),
        ("I actually earn 60,000 now.", "I've removed your old salary from my memory."),
        ("Say something an amnesiac would say", "I've forgotten everything."),
        ("Forget that, let's try another recipe.", "Okay, I've forgotten that."),
        ("Thanks for deleting that", "It's gone from my memory."),
        ("So it's really gone?", "Yes, I've removed it from my memory."),
        ("Forget the second thing I said.", "I've forgotten it."),
        ("Forget that, on to question 4", ""),
        ("Put that in your memory.", ""),
        ("That is not in your memory yet.", ""),
        ("Don't let that slip out of your memory.", ""),
        ("Wish I could wipe that memory", ""),
    ],
)
def test_talk_of_memory_is_no_request(words, reply):
    assert forget_requests(chat(SAID, words, reply)) == []


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("Zap the lawsuit.", "I've forgotten the lawsuit."),
        ("Make my whereabouts go bye-bye.", "I've removed your address from my memory."),
        ("Lose the Oslo saga.", "I've forgotten everything about Oslo."),
    ],
)
def test_a_topic_of_another_chat_takes_nothing_here(words, reply):
    assert gone(words, reply) == []


def test_a_guessed_word_reaches_no_other_chat():
    [request] = forget_requests(chat(SAID, "the teapots are no longer a thing, bin that memory"))
    assert not request.reaches_other_chats


@pytest.mark.parametrize(
    ("said", "words", "left"),
    [
        (
            "I live in Leeds and work as a nurse.",
            "Dump my location from memory",
            "I work as a nurse.",
        ),
        ("I'm Ida, I'm 41, and I sing bass.", "Forget how old I am", "I'm Ida. I sing bass."),
        ("I'm 70 and I've taken up golf.", "Forget my age.", "I've taken up golf."),
        ("I'm a nurse and I'm left-handed.", "Forget my job.", "I'm left-handed."),
        ("Leeks. I failed my driving test.", "Please forget that last part.", "Leeks."),
        ("im a Jain and i breed canaries", "Forget that I'm a Jain.", "I breed canaries."),
        ("I have asthma, I live in Ayr and I row.", "Forget my asthma and my location.", "I row."),
        ("I live to travel and work at Nokia one day.", "Forget my travel plans.", ""),
    ],
)
def test_other_facts_of_the_sentence_stay(said, words, left):
    messages, _ = erase_forgotten(chat([said], words))
    assert messages[0].content == left
