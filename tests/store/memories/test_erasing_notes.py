import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from memcomp import UsageError
from memcomp.frontend import embedded
from memcomp.linking import compile_user
from memcomp.linking.edits.marking import Notes
from memcomp.store.memories.log import Log
from memcomp.store.memories.reading import load_user
from tests.sample_stores import LATER, chat, meanwhile, reply

RELEASED = Path(__file__).parents[2] / "released/nights/store"
SAID = ("I live in Tartu and I work as a glazier.", reply("Tartu is lovely in spring."))
HISTORY = (
    chat("c1", *SAID, "I drive a Volvo.", reply("Safe travels.")),
    chat("c2", "Any tips?", reply("Since you live in Tartu, try the Werner cafe."), day=5),
    chat("c3", "I live in Tartu.", day=9),
)


def erase(nights, word, **options):
    return nights.store.forget("ada", note_id=nights.id_of(word), **options)


def reword(monkeypatch, **words):
    """As another front end would."""
    lower = embedded.lower

    def reworded(unit):
        text = unit.text
        for old, new in words.items():
            text = text.replace(old, new)
        return replace(unit, id=f"x{unit.id}", text=text)

    def lower_otherwise(conversation):
        memory = lower(conversation)
        return replace(memory, units=tuple(map(reworded, memory.units)))

    monkeypatch.setattr(embedded, "lower", lower_otherwise)
    monkeypatch.setattr(embedded, "VERSION", -1)


def test_no_byte_is_left_and_the_other_facts_stay(nights):
    nights(*HISTORY, chat("b", "I live in Oslo.", user="bo"))
    others = {text: name for text, name in nights.ids().items() if "Tartu" not in text}
    note = nights.id_of("lives in Tartu")
    erased = nights.store.forget("ada", note_id=note)
    assert erased.is_new
    assert erased.is_purged
    assert erased.alike == ()
    assert "tartu" not in nights.everything()
    assert nights.ids() == others
    assert "I drive a Volvo." in str(nights.store.resume("ada", conversation_id="c1"))
    assert not nights.store.forget("ada", note_id=note).is_new
    assert nights.store.validate() == []


@pytest.mark.parametrize("clears", [False, True])
@pytest.mark.parametrize(
    "words", [{}, {"lives": "resides", "works": "earns living"}, {"lives in Tartu": "is Estonian"}]
)
def test_a_replay_in_other_words_does_not_bring_it_back(nights, monkeypatch, words, clears):
    nights(*HISTORY)
    erase(nights, "lives in Tartu")
    if clears:
        nights.store.clear()
    reword(monkeypatch, **words)
    nights(*HISTORY)
    assert "tartu" not in nights.everything()
    assert "Estonian" not in nights.text()
    assert "glazier" in nights.text()
    assert "Volvo" in nights.text()


@pytest.mark.parametrize(
    ("said", "echo", "word"),
    [
        ("I have stage 2 breast cancer.", "Given your cancer, rest well.", "cancer"),
        ("I take 50 mg of sertraline.", "Your sertraline may make you drowsy.", "sertraline"),
        ("I'm going through a divorce from Mark.", "Your divorce must be hard.", "divorce"),
        ("Ich habe Diabetes Typ 1.", "Wegen deines Diabetes brauchst du viel Ruhe.", "diabetes"),
    ],
)
def test_an_echo_goes_by_any_word_that_tells_and_by_no_small_number(nights, said, echo, word):
    advice = reply("I recommend that you bring 1 or 2 pairs of sandals.")
    packing = chat("c3", "What should I pack for Rome?", advice, day=4)
    nights(chat("c1", said), chat("c2", "?", reply(echo), day=3), packing)
    erase(nights, word[1:])
    assert word not in nights.everything()
    assert "sandals" in nights.text()


def test_advice_that_shares_a_lesser_word_stays(nights):
    advice = reply("I suggest you visit the street market in Naples.")
    nights(chat("c1", "I live at 12 Elm Street in Leeds."), chat("c2", "Any tips?", advice, day=3))
    erase(nights, "Elm")
    assert "street market" in nights.text()


def test_a_file_may_erase_all_that_explain_finds_though_some_go_with_others(nights):
    nights(*HISTORY)
    found = nights.store.explain("ada", "Tartu")
    edits = [{"user": "ada", "forget": each.id} for each in found]
    assert 0 < nights.store.edit(edits).erased < len(edits)
    assert nights.store.edit(edits).unchanged == len(edits)
    assert "tartu" not in nights.everything()
    for each in found:
        assert nights.store.explain("ada", note_id=each.id)[0].reasons == ("erased in version 2",)


def test_undated_echoes_stay_out_of_a_store_that_is_filled_anew(nights):
    history = [
        chat("c1", *SAID, day=None),
        chat("c2", "Any tips?", reply("Since you live in Tartu, try the Werner cafe."), day=None),
    ]
    nights(*history)
    erase(nights, "lives in Tartu")
    nights.store.clear()
    nights(*history)
    assert "tartu" not in nights.everything()
    assert "Werner" in nights.text()


def test_a_stored_note_that_no_text_shows_is_named_too(nights):
    nights(chat("c1", SAID[0]), chat("c2", "I drive a Volvo.", "That one, near Tartu?", day=2))
    erased = erase(nights, "lives in Tartu")
    assert erased.alike == tuple(each.id for each in nights.store.explain("ada", "Tartu"))
    for note in erased.alike:
        nights.store.forget("ada", note_id=note)
    assert "tartu" not in nights.everything()


def test_an_erasure_runs_the_passes_once_and_marks_what_two_runs_would(nights, monkeypatch):
    nights(*HISTORY, chat("c4", "I moved to Riga. My sister Ana is a vet. She skis.", day=20))
    log, drafts, draft_of = Log(nights.path), [], compile_user.draft_of
    user = load_user(log, log.latest(), "ada")
    stored, fresh = (
        Notes(compile_user.stored_draft([*user.sources.values()], user.settings, (), linked))
        for linked in (user.linked, None)
    )
    assert stored.alive == fresh.alive
    for note in fresh.alive.values():
        assert stored.marks_of(note) == fresh.marks_of(note)
    monkeypatch.setattr(compile_user, "draft_of", lambda *a: drafts.append(a) or draft_of(*a))
    erase(nights, "Riga")
    assert len(drafts) == 1


def test_nor_does_an_export_that_is_fuller_or_dated_anew_or_has_another_id(nights):
    nights(HISTORY[0])
    erase(nights, "lives in Tartu")
    more = (*SAID, "I drive a Volvo.", reply("Safe travels."), "I have a cat.")
    nights(chat("c1", *more, day=LATER), chat("copy", *SAID, day=2))
    assert "tartu" not in nights.everything()
    assert "cat" in nights.text()


def test_a_reply_that_arrives_later_is_no_echo_either(nights):
    nights(chat("c1", SAID[0]))
    erase(nights, "Tartu")
    nights(chat("c1", *SAID))
    assert "tartu" not in nights.everything()


def test_what_the_user_says_again_afterwards_stays_under_a_new_id(nights):
    nights(HISTORY[0])
    old = nights.id_of("lives in Tartu")
    erase(nights, "lives in Tartu")
    nights(chat("c9", "I live in Tartu.", day=LATER))
    assert not nights.store.forget("ada", note_id=old).is_new
    assert nights.id_of("Tartu") != old


def test_no_version_serves_it_and_a_vacuum_ends_a_deferred_purge(nights):
    nights(*HISTORY)
    assert not erase(nights, "lives in Tartu", purge=False).is_purged
    assert "Tartu" not in nights.store.show("ada", version=1).text
    nights.store.rollback(1)
    assert "Tartu" not in nights.text()
    assert "glazier" in nights.text()
    nights.store.vacuum()
    assert "tartu" not in nights.everything()


def test_a_night_that_runs_meanwhile_respects_it_and_purges(nights, monkeypatch):
    nights(*HISTORY)
    reword(monkeypatch)
    nights(*HISTORY, runner=meanwhile(lambda: erase(nights, "lives in Tartu")))
    assert "tartu" not in nights.everything()


def test_what_it_had_ended_stays_ended(nights, monkeypatch):
    moves = ["I live in Narva.", "I moved to Riga.", "I live in Tartu now."]
    history = [chat(f"c{n}", text, day=30 * n) for n, text in enumerate(moves)]
    nights(*history)
    assert nights.id_of("Riga") in erase(nights, "Tartu").still_ended
    assert nights.profile() == []
    nights.store.clear()
    reword(monkeypatch)
    nights(*history)
    assert nights.profile() == []
    assert "Narva (until" in nights.text()
    nights(chat("c9", "I live in Riga.", day=LATER))
    assert nights.profile() == ["lives in Riga"]


def test_other_notes_with_the_same_words_stay_and_are_named(nights, monkeypatch):
    said = chat("c1", "I live in Tartu. My brother lives in Tartu too.")
    nights(said)
    [home] = (each for each in nights.store.show("ada").profile if each.field == "home")
    assert nights.store.forget("ada", note_id=home.id).alike == (nights.id_of("brother"),)
    reword(monkeypatch)
    nights(said)
    assert ["brother" in text for text in nights.ids()] == [True]


def test_a_note_that_took_its_subject_from_the_erased_one_keeps_it(nights, monkeypatch):
    said = chat("c1", "My sister Ana is a nurse. She lives in Rome.")
    nights(said)
    text, name = next(each for each in nights.ids().items() if "Rome" in each[0])
    erase(nights, "nurse")
    assert nights.ids()[text] == name
    reword(monkeypatch)
    nights(said)
    assert nights.ids()[text] == name
    assert "nurse" not in nights.everything()


def test_a_bare_answer_goes_with_its_question(nights):
    nights(chat("c1", "I drive a Volvo.", reply("Are you allergic to figs?"), "Yes."))
    erase(nights, "figs")
    assert "figs" not in nights.everything()
    assert "Volvo" in nights.text()


def test_a_common_word_of_the_note_takes_no_other_advice_with_it(nights):
    advice = reply("I recommend you book your flight with Lufthansa.")
    nights(chat("c1", "Which airline?", advice), chat("c2", "I missed my flight.", day=1))
    erase(nights, "missed")
    assert "Lufthansa" in nights.text()


def test_a_tool_call_that_repeats_it_goes(nights):
    call = {"id": "1", "function": {"name": "weather", "arguments": '{"city": "Tartu"}'}}
    result = {"role": "tool", "tool_call_id": "1", "content": '{"city": "Tartu", "degrees": 4}'}
    nights(chat("c1", SAID[0], {**reply(""), "tool_calls": [call]}, result, reply("It is cold.")))
    erase(nights, "lives in Tartu")
    assert "tartu" not in nights.everything()


def test_an_edit_and_a_replaced_note_can_be_erased(nights):
    nights(HISTORY[0])
    wrong = nights.id_of("lives in Tartu")
    note = nights.store.remember("Lives in Porto", "ada", replaces=wrong)
    nights.store.forget("ada", note_id=note.id, purge=False)
    assert "Porto" not in nights.text()
    assert "Tartu" not in nights.text()
    nights.store.forget("ada", note_id=wrong, purge=False)
    nights.store.rollback(1)
    assert nights.store.forget("ada", note_id=wrong).is_purged
    assert "porto" not in nights.everything()
    assert "tartu" not in nights.everything()
    assert nights.store.remember("Lives in Porto", "ada").id != note.id


def test_a_missing_id_never_erases_the_user(nights):
    nights(HISTORY[0])
    for missing in (None, ""):
        with pytest.raises(UsageError, match="looks like"):
            nights.store.forget("ada", note_id=missing)
    with pytest.raises(LookupError, match="no note"):
        nights.store.forget("bo", note_id=nights.id_of("Volvo"))
    assert nights.store.stats()["version"] == 1


def test_the_notes_of_a_released_store_have_ids_and_can_be_erased(nights):
    shutil.copytree(RELEASED, nights.path)
    before = nights.ids("una")
    note = nights.id_of("penicillin", "una")
    assert nights.store.recall("penicillin", "una").notes[0].id == note
    nights.store.forget("ada", note_id=nights.id_of("penicillin"))
    nights.store.forget("una", note_id=note)
    assert "penicillin" not in nights.everything()
    assert nights.ids("una") == {text: name for text, name in before.items() if name != note}


def test_a_file_finds_a_user_whom_the_release_stored_with_a_space(nights):
    shutil.copytree(RELEASED, nights.path)
    nights.store.edit([{"user": "Cy ", "text": "Gold tier"}, {"user": " bo", "text": "Gold tier"}])
    assert "Gold tier" in nights.text("Cy ")
    assert "Gold tier" in nights.text("bo")


def test_ids_outlast_repeats_earlier_parts_fuller_exports_and_rewording(nights, monkeypatch):
    def turn(text, minute):
        return {"role": "user", "content": text, "timestamp": f"2024-02-01T09:{minute:02}:00"}

    late = [turn("I live in Tartu.", 30), turn("I drive a Volvo.", 31)]
    early = [turn("I'm allergic to figs.", 1), turn("I have a cat.", 2)]
    nights(chat("c1", *late))
    ids = nights.ids()
    for night in (
        chat("c0", "I live in Tartu.", day=0),
        chat("c1", *early),
        chat("c1", *early, *late, turn("I play the oboe.", 40)),
    ):
        nights(night)
        assert nights.ids().items() >= ids.items()
        ids = nights.ids()
    assert len(set(ids.values())) == len(ids) == 5
    reword(monkeypatch, drives="owns")
    nights(night)
    assert set(nights.ids().values()) == set(ids.values())


def test_the_id_of_a_note_that_was_edited_away_names_no_other(nights):
    nights(chat("c1", "I live in Tartu.", reply("Noted."), "I drive a Volvo.", reply("Fine.")))
    stale = nights.id_of("Volvo")
    nights(chat("c1", "I live in Tartu.", reply("Noted."), "I drive a Saab.", reply("Fine.")))
    assert "Volvo" not in nights.text()
    assert "Saab" in nights.text()
    with pytest.raises(LookupError):
        nights.store.forget("ada", note_id=stale)
