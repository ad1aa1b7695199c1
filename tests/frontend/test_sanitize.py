import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memcomp.conversation import Conversation, Message, ToolCall
from memcomp.frontend.sanitize import sanitize, sanitize_with_changes
from memcomp.options import FrontEndOptions

EVERYTHING = FrontEndOptions(redact_contacts=True)


def chat(*texts):
    messages = (Message(("user", "assistant")[i % 2], text) for i, text in enumerate(texts))
    return Conversation("c", tuple(messages))


def contents(conversation):
    return [message.content for message in conversation.messages]


def test_changes_give_turns_and_reasons():
    conversation = chat("My PIN is 4821.", "Ok.", "I'm ada@example.com. I own Mars.", "Wow.", "jk")
    result, changes = sanitize_with_changes(conversation, EVERYTHING)
    assert contents(result) == ["My PIN is [redacted].", "Ok.", "I'm [redacted].", "Wow.", ""]
    assert changes == ((0, "secret"), (2, "contact"), (2, "forgotten"), (4, "forget_request"))


def test_forgetting_does_not_depend_on_redaction():
    conversation = chat("My PIN is 4821. I own Mars. Just kidding.")
    assert contents(sanitize(conversation, FrontEndOptions(redact_secrets=False))) == [
        "My PIN is 4821."
    ]


def test_a_forgotten_secret_leaves_no_echo():
    conversation = chat("My password is hunter2.", "hunter2 is weak.", "Forget my password.")
    assert "hunter2" not in repr(sanitize(conversation, FrontEndOptions()))


def test_a_clean_conversation_is_returned_as_it_is():
    conversation = chat("I like tea.", "Nice.")
    assert sanitize(conversation, EVERYTHING) is conversation


PIECES = st.sampled_from(
    [
        *("password", " is ", "=", ": ", '"', "\n", ". ", ", ", "4821", "hunter2", "İ", "\ud800"),
        *(
            "scratch that",
            "forget my ",
            "off the record",
            "Lyon",
            "I like tea",
            "密码是",
            "忘掉",
            "@",
        ),
    ]
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.lists(PIECES, max_size=10).map("".join), max_size=5))
def test_turns_keep_their_places_and_every_change_is_reported(texts):
    conversation = chat(*texts)
    result, changes = sanitize_with_changes(conversation, EVERYTHING)
    pairs = list(zip(conversation.messages, result.messages, strict=True))
    assert all(old.role == new.role for old, new in pairs)
    assert {i for i, (old, new) in enumerate(pairs) if old != new} <= {c.turn for c in changes}


@pytest.mark.parametrize(
    "piece",
    [
        "a",
        "1",
        "1 ",
        " ",
        "sk-",
        "eyJ",
        "://",
        "a@",
        '"',
        "[",
        "password",
        "key=",
        "Aa ",
        "forget ",
        "忘",
        "a. jk. ",
    ],
)
def test_a_long_run_does_not_hang(piece):
    text = "forget " + piece * (100_000 // len(piece))
    message = Message("user", text, tool_calls=(ToolCall("run", text[7:]),))
    (result,) = sanitize(Conversation("c", (message,)), EVERYTHING).messages
    assert result.content.rstrip().endswith(text[-20:].strip())
