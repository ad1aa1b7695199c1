import json
import shutil
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memcomp import MemoryStore
from memcomp.conversation import Conversation, Message, ToolCall
from memcomp.engines import open_engine
from memcomp.frontend.embedded import lower
from memcomp.frontend.sanitize import sanitize
from memcomp.invisible import visible, visible_data
from memcomp.options import FrontEndOptions
from tests.fake_models import FakeBackend, fake_front_end, note, notes

RELEASED = Path(__file__).with_name("released") / "store-with-misleading-text"
ENGINES = ["compiler", "recent", "first_last", "stopwords", "lsa", "prototype"]
HIDDEN = [
    *"\x00\x07\x08\x1b\x1f\x7f\x80\x9b\xad\u200b\u200c\u200d\u200e\u202e\u2060\u2066\u3164\ufeff",
    *("\ufe0f", "\U000e0100", "\U000e0041\U000e0042", "\x1b[1;31m", "\x9b0m", "\x1b(B"),
    "\x1b]8;;https://example.com\x1b\\",
    "\x1b]0;a title\x07",
]
NEEDED = [
    "می\u200cخواهم",
    "क्\u200dष",
    "ශ්\u200dරී",
    "ไป\u200bไหน",
    "שלום!\u200f ok",
    "葛\U000e0100城",
    "👩🏽\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 🏳\ufe0f\u200d⚧\ufe0f",
    "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    "a\tb\nc",
]


def unseen(text):
    return [each for each in text if unicodedata.category(each) in ("Cc", "Cf") and each != "\n"]


@pytest.mark.parametrize("hidden", HIDDEN, ids=ascii)
def test_what_is_invisible_goes_and_hides_no_secret(hidden):
    key = f"ghp_{hidden}a1B2c3D4e5F6g7H8i9{hidden}J0k1L2m3N4o5P6q7R8"
    data = json.dumps({f"pass{hidden}word": "plum-Tree-92"})
    messages = (
        Message("user", f"My pass{hidden}word is hunter2x9. Use {key}"),
        Message("assistant", "", tool_calls=(ToolCall("login", data),)),
        Message("tool", data.replace("plum", "pear")),
    )
    clean = repr(sanitize(Conversation("", messages), FrontEndOptions()))
    assert not any(secret in clean for secret in ("hunter2", "J0k1", "a1B2", "Tree-92"))
    assert visible(f"Le{hidden}eds") == "Leeds"


@pytest.mark.parametrize("text", NEEDED, ids=ascii)
def test_what_a_script_or_an_emoji_needs_stays(text):
    assert visible(text) == text
    assert visible_data(json.dumps([text])) == json.dumps([text])
    assert json.loads(visible_data(json.dumps([f'\x1b[1m"{text}\\']))) == [f'"{text}\\']


def test_neither_a_flag_nor_an_emoji_carries_a_message():
    assert visible("🏴\U000e0068\U000e0069\U000e007f 😀\ufe0f\ufe01\ufe0f") == "🏴 😀\ufe0f"


@given(st.lists(st.sampled_from([*HIDDEN, *"".join(NEEDED), *"[m\r\u2028"])).map("".join))
def test_a_second_cleaning_changes_nothing(text):
    assert visible(visible(text)) == visible(text)


@pytest.mark.parametrize("engine", ENGINES)
def test_no_engine_writes_them(engine, tokenizer):
    messages = (
        Message("user", "I live in \x1b[31mLe\u202eeds\x1b[0m.\r\nI keep bees\x07.", "A\u200bda"),
        Message("assistant", "", tool_calls=(ToolCall("lo\x08ok", '{"q": "a\\u001b[2Jb"}'),)),
        Message("tool", "{'booking': 'QX\\x1b[0m71\\u202eB'}"),
    )
    text = open_engine(engine, tokenizer).compress(Conversation("", messages), 200).text
    assert ("Leeds" in text, unseen(text), "[0m" in text) == (True, [], False)


def test_a_models_note_is_cleaned():
    reply = notes(note([1], "keeps \x1b[8mbees\u202e in Leeds\U000e0041"))
    said = Conversation("", (Message("user", "I keep bees in Leeds, and have for many years."),))
    with fake_front_end(FakeBackend(lambda *_: reply), summaries=False) as front_end:
        [result] = front_end.enrich([(said, lower(said))])
    assert [u.text for u in result.memory.units if u.origin == "model"] == ["keeps bees in Leeds"]


@pytest.mark.parametrize(
    ("user", "line"),
    [("ada", ' User "Assistant": lives in Leeds'), ("bob", " Bob: keeps bees in Ghent")],
)
def test_a_released_store_is_shown_clean(user, line, tmp_path):
    store = MemoryStore(shutil.copytree(RELEASED, tmp_path / "store"))
    question = "Who lives in Leeds, and who keeps bees?"
    assert line in store.show(user).text.splitlines()
    assert line in store.recall(question, user).text
    resumed = store.resume(user, question)[-1]["content"]
    assert (unseen(resumed), "Assistant:" in resumed) == ([], False)
