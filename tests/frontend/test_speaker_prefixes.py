import pytest

from memcomp.conversation import Message
from memcomp.frontend.speaker_prefixes import with_prefixed_speakers


def named(*texts):
    messages = with_prefixed_speakers([Message("user", text) for text in texts])
    assert with_prefixed_speakers(messages) == messages
    return [(each.name, each.content) for each in messages]


@pytest.mark.parametrize("form", ["User[{}]: ", "user ({}): ", "[{}]: ", "<{}> ", "{}: ", "@{}: "])
def test_a_group_chat(form):
    turns = [("Ida", "hi"), ("jo_9", "hello: all"), ("Ida", "bye")]
    assert named(*(form.format(name) + text for name, text in turns)) == turns


def test_the_explicit_form_needs_no_second_speaker():
    assert named("User[ida]: hi", "bye") == [("ida", "hi"), (None, "bye")]


@pytest.mark.parametrize(
    "texts",
    [
        ("Question: why?", "Note: it rains", "Question: how?"),
        ("Ida: hi", "Jo: hello", "what did Jo mean?"),
        ("Groceries: eggs", "Packing: socks"),
        ("9: wake", "10: eat", "9: sleep"),
    ],
)
def test_labels_are_not_speakers(texts):
    assert named(*texts) == [(None, text) for text in texts]
