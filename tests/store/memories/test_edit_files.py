import json
from datetime import date

import pytest

from memcomp import InputError, MemoryStore
from memcomp.store.memories.edits.edit_file import read_edits
from tests.sample_stores import LATER, chat

TABLE = (
    'User ID,Text,Field,Until\nada,"Prefers café seats, by day",,\n7,Gold tier,other,2999-01-01\n'
)
RECORDS = [
    {"user": "ada", "text": "Prefers café seats, by day", "field": None},
    {"user_id": 7, "text": "Gold tier", "field": "other", "until": "2999-01-01T00:00:00"},
]


@pytest.fixture
def store(nights):
    MemoryStore.create(nights.path, buckets=2)
    return MemoryStore(nights.path, embedder="none")


def saved(nights, content):
    (path := nights.folder / "edits").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    return path


def test_every_form_of_a_file_is_the_same_one_commit(nights, store):
    first = store.edit(saved(nights, TABLE))
    assert (first.version, first.users, first.remembered) == (1, 2, 2)
    assert nights.ids() | nights.ids("7") == dict(
        zip(("Prefers café seats, by day", "Gold tier"), first.ids, strict=True)
    )
    for content in (
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("cp1252"),
        TABLE.replace("other,2999-01-01", "Other,1/1/2999"),
        TABLE.replace("2999-01-01", "1 Jan 2999"),
        TABLE.replace(",", ";").replace("; by", ", by"),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS, indent=1),
    ):
        again = store.edit(saved(nights, content))
        assert (again.version, again.unchanged, again.ids) == (1, 2, first.ids)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("user,text,untill\nada,Is vegan,\n", "line 1: unknown key 'untill'; did you mean 'until'"),
        ("name,text\nada,Is vegan\n", "needs a header"),
        (
            "user,text\nada,Is vegan\n,Is tall\nbo,\n",
            "line 3: the user is missing\n  line 4: the text",
        ),
        ("user,text\nada,Is vegan, mostly\n", "line 2: the row has 3 cells"),
        ('user,text\nada,"Is vegan\nbo,Has gout\ncy,Is 6 ft 2"\n', "line 2: a quote opens"),
        ('{"user": "ada", "text": "Is vegan"}\n{"user": "bo", "text": 4\n', "line 2: not valid"),
        ("user,text\nada,Is vegan\n1.23457E+11,Is tall\n", "line 3: a spreadsheet has rounded"),
        ("user,text\nada,Is vegan\nbo,#N/A\n", "line 3: text is #N/A"),
        ("user,text,until\nada,Is vegan,01/02/2999\n", "line 2: .* the day or the month first"),
        (b"PK\x03\x04\x14\x00", "save its sheet as CSV"),
        ("user,text,field\nada,Is vegan,\nbo,Is tall,hight\n", "line 3: unknown field"),
        ("user,text,forget\nada,Is vegan,\nbo,,n000000000000\n", "line 3: this user has no note"),
    ],
)
def test_one_wrong_line_is_named_and_nothing_is_applied(nights, store, content, message):
    with pytest.raises(InputError, match=message):
        store.edit(saved(nights, content))
    assert store.stats()["version"] == 0
    assert "vegan" not in nights.everything()


@pytest.mark.parametrize(("later", "month"), [("30/06/2999", 2), ("6/30/2999", 1)])
def test_one_day_of_a_file_shows_how_all_are_written(nights, later, month):
    table = f"user,text,until\nada,Is vegan,01/02/2999\nbo,Is tall,{later}\n"
    first, second = read_edits(saved(nights, table))
    assert (first.until.month, second.until) == (month, date(2999, 6, 30))


def test_a_file_applied_again_undoes_nothing_that_came_after_it(nights, store):
    nights(chat("c1", "I live in Tartu. I drive a Volvo. I'm allergic to figs."))
    edits = [
        {"user": "ada", "text": "Drives a Saab", "replaces": nights.id_of("Volvo")},
        {"user": "ada", "forget": nights.id_of("figs")},
        {"user": "ada", "text": "Lives in Narva"},
        {"user": "ada", "text": "Lives in Porto"},
        {"user": "ada", "text": "Plays the oboe"},
    ]
    applied = store.edit(edits)
    assert "figs" not in nights.everything()
    assert store.edit(edits).version == applied.version
    store.forget("ada", note_id=applied.ids[-1])
    nights(chat("c2", "I moved to Riga.", day=LATER))
    assert store.edit(edits).unchanged == 5
    assert nights.profile() == ["moved to Riga", "Drives a Saab"]
    nights(chat("c3", "Forget everything you know about me.", day=LATER + 1))
    assert store.edit(edits).unchanged == 5


def test_a_value_can_change_and_change_back_from_file_to_file(nights, store):
    for city in ("Narva", "Porto", "Narva"):
        assert store.edit([{"user": "ada", "text": f"Lives in {city}"}]).remembered == 1
        assert nights.profile() == [f"Lives in {city}"]
