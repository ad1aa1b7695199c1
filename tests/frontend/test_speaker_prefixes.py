import pytest

from memcomp.conversation import Conversation, Message
from memcomp.frontend.sanitize import sanitize
from memcomp.frontend.speaker_prefixes import with_prefixed_speakers
from memcomp.options import FrontEndOptions


def named(*texts):
    messages = with_prefixed_speakers([Message("user", text) for text in texts])
    assert with_prefixed_speakers(messages) == messages
    return [(each.name, each.content) for each in messages]


@pytest.mark.parametrize("form", ["User[{}]: ", "user ({}): ", "[{}]: ", "<{}> ", "{}: ", "@{}: "])
def test_a_group_chat(form):
    turns = [("Ida", "hi"), ("jo_9", "hello: all"), ("Ida", "bye"), ("jo_9", "ciao")]
    assert named(*(form.format(name) + text for name, text in turns)) == turns


def test_a_label_that_passes_for_a_name_still_gives_a_secret_away():
    turns = ["Passcode: 48213", "Ida: ok", "Passcode: 77120", "Ida: thanks"]
    chat = Conversation("c", tuple(Message("user", text) for text in turns))
    assert "48213" not in repr(sanitize(chat, FrontEndOptions()))


def test_the_explicit_form_needs_no_second_speaker():
    assert named("User[ida]: hi", "bye") == [("ida", "hi"), (None, "bye")]


@pytest.mark.parametrize(
    "texts",
    [
        ("Question: why?", "Note: it rains", "Question: how?"),
        ("Ida: hi", "Jo: hello", "what did Jo mean?"),
        ("Swim: 2 km", "Run: 5 km", "Swim: 1 km"),
        ("Groceries: eggs", "Packing: socks"),
        ("9: wake", "10: eat", "9: sleep"),
    ],
)
def test_labels_are_not_speakers(texts):
    assert named(*texts) == [(None, text) for text in texts]
