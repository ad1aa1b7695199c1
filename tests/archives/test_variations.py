"""Files as people, Windows and spreadsheets save them read like the clean ones."""

import json
import re
import unicodedata

import pytest

from tests.archives.reading import FIXTURES, chat, read, turns, write

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
}
TABLE = 'session_id,role,text\ns,user,"Café, then “tea”"\ns,assistant,"One\nTwo"\n'
TABLE_TEXTS = [["Café, then “tea”", "One\nTwo"]]


@pytest.mark.parametrize("how", SAVED_AS)
@pytest.mark.parametrize(
    "name", ["wildchat.jsonl", "sharegpt.json", "pairs.tsv", "transcript.md", "meeting.txt"]
)
def test_encodings_and_line_ends(name, how, tmp_path):
    text = re.sub(
        r"\b(bakes|Welcome|shape|oven|pump)\b", "café", (FIXTURES / name).read_text("utf-8")
    )
    clean = read(write(tmp_path / "clean" / name, text))
    saved = read(write(tmp_path / name, SAVED_AS[how](text)))
    assert "café" in str(clean.texts)
    assert (saved.conversations, saved.rejects) == (clean.conversations, [])


def test_another_encoding_is_warned_about_and_can_be_named(tmp_path):
    path = write(tmp_path / "a.csv", "session_id,role,text\ns,user,Привет\n".encode("cp1251"))
    assert "--encoding" in read(path).totals.warnings()[0]
    assert read(path, encoding="cp1251").texts == [["Привет"]]


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace("s,user,", "s;user;")
        .replace("s,assistant,", "s;assistant;")
        .replace("_id,role,", "_id;role;"),
        f"Messages, March 2026\n\n{TABLE}",
        f"sep=,\n{TABLE}",
        TABLE.replace("session_id,role,text", " Session ID , ROLE,Text,,"),
        TABLE.replace("user", " Customer").replace("assistant", "BOT"),
        TABLE.replace("\ns,assistant", "\n,,\n\nsession_id,role,text\ns,assistant"),
        TABLE.replace("\ns,", "\n0,s,").replace("session_id", ",session_id"),
    ],
)
def test_table_layouts(text, tmp_path):
    result = read(write(tmp_path / "a.csv", text))
    assert (result.texts, result.rejects) == (TABLE_TEXTS, [])


def test_a_table_is_found_under_any_name(tmp_path):
    assert read(write(tmp_path / "export.txt", TABLE)).texts == TABLE_TEXTS


@pytest.mark.parametrize(
    "layout",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=2),
        lambda records: json.dumps(records, indent=0),
        lambda records: "\n".join(json.dumps(record, indent=2) for record in records),
        lambda records: "".join(map(json.dumps, records)),
        lambda records: "".join(f"{json.dumps(record)},\n" for record in records),
        lambda records: f"```json\n{json.dumps(records, indent=2)}\n```\n",
        lambda records: f"// exported\n{json.dumps(records, indent=2)}".replace("}\n", "},\n"),
        lambda records: json.dumps({"total": 2, "data": records}, indent=2),
    ],
)
def test_json_layouts(layout, tmp_path):
    result = read(write(tmp_path / "a.json", layout([chat("a", "x, ] // y"), chat("b", "z")])))
    assert (result.texts, result.rejects) == ([["x, ] // y"], ["z"]], [])


@pytest.mark.parametrize("wrap", ["{}\n", "[\n{}\n]"])
def test_odd_characters_survive_or_are_replaced(wrap, tmp_path):
    line = json.dumps(chat("a", "A\u2028B\x85C <|endoftext|> HALF 😀"), ensure_ascii=False)
    path = write(tmp_path / "a.json", wrap.format(line.replace("HALF", "\\ud83d")))
    assert read(path).texts == [["A\u2028B\x85C <|endoftext|> \ufffd 😀"]]


@pytest.mark.parametrize("size", [1, 300_000])
@pytest.mark.parametrize("torn", range(3))
def test_a_torn_line_costs_only_itself(torn, size, tmp_path):
    lines = [json.dumps(chat(str(n), "x" * size)) for n in range(3)]
    lines[torn] = lines[torn][:40]
    result = read(write(tmp_path / "a.jsonl", "\n".join(lines)))
    assert (result.totals.kept, result.rejects) == (2, [(torn + 1, "invalid_json")])


def test_a_damaged_array_item_costs_only_itself(tmp_path):
    text = json.dumps([chat(name, "x") for name in "abc"], indent=2).replace('"b"', '"b')
    result = read(write(tmp_path / "a.json", text))
    assert (result.ids, result.rejects) == ([(None, "a"), (None, "c")], [(11, "invalid_json")])


@pytest.mark.parametrize("cut", [1, 20])
def test_an_array_that_breaks_off_keeps_its_start_and_says_so(cut, tmp_path):
    result = read(write(tmp_path / "a.json", json.dumps([chat(n, "x") for n in "abc"])[:-cut]))
    assert (result.totals.kept, result.totals.rejected) == (3 if cut == 1 else 2, 1)


@pytest.mark.parametrize(
    "text",
    [
        "User: Hi\nAssistant: Hello",
        "**User:** Hi\n\n**Assistant**: Hello",
        "HUMAN:\nHi\n\nAI:\nHello\n",
        "You said:\nHi\nChatGPT said:\nHello",
        "### 👤 User\nHi\n\n---\n\n### 🤖 Assistant\nHello",
        "> Customer: Hi\n> Agent: Hello",
        "Q: Hi\nA: Hello",
        "用户：Hi\n助手：Hello",
        "\x1b[1mUser:\x1b[0m Hi\n[10:02] Bot: Hello",
    ],
)
def test_transcript_styles(text, tmp_path):
    [conversation] = read(write(tmp_path / "a.txt", text)).conversations
    assert [{"role": m.role, "content": m.content} for m in conversation.messages] == turns(
        "Hi", "Hello"
    )


def test_named_speakers_are_people_unless_a_flag_says_otherwise(tmp_path):
    path = write(tmp_path / "a.txt", "Ada: Hi\nAria: Hello\nAda: Bye")
    for roles, aria in (((), "user"), ((("aria", "assistant"),), "assistant")):
        [conversation] = read(path, roles=roles).conversations
        speakers = [(m.name, m.role) for m in conversation.messages]
        assert speakers == [("Ada", "user"), ("Aria", aria), ("Ada", "user")]


@pytest.mark.parametrize(
    "text",
    [
        "[Home](index.md) is where it starts.",
        "[[Home]] is where it starts.",
        "Title: Pumps\nAuthor: Ada\n\nPumps move water.",
        "Model: P-40\nWeight: 31 kg\nColour: red",
        '# Config\n\n```json\n{"port": 80}\n```\n\nThat is all.',
        "An essay.\n" * 30 + "User: Hi\nAssistant: Hello",
        "We sort messages, conversations and more.\nThen we rest.",
    ],
)
def test_other_text_is_a_document(text, tmp_path):
    result = read(write(tmp_path / "a.txt", text))
    assert (result.texts, result.totals.formats) == ([[text]], {"document": 1})
