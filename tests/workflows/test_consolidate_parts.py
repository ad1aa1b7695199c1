"""A conversation that is cut across nights, in each form that a log can take."""

import csv
import json
import shutil
from itertools import permutations
from pathlib import Path

import pytest

from memcomp import MemoryStore
from memcomp.linking.settings import Retention
from memcomp.llm.options import ModelOptions
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import diary, stub_server
from tests.sample_runs import sentences
from tests.sample_stores import Nights, chat

RELEASED = Path(__file__).parents[1] / "released" / "nights"
TIMES = ("2026-03-14T23:58:00", "2026-03-15T00:01:00", "2026-03-15T00:04:00")
EXCHANGES = (
    ("I'm allergic to penicillin. I live in Leeds.", "Noted. Are you vegetarian?"),
    ("Yes.", "Good to know. What is your PIN?"),
    ("4821", "Thank you. I recommend a longer one."),
)
SYSTEM = {"role": "system", "content": "Be brief."}


def exchange(n, **fields):
    return [
        {"role": role, "content": text, **fields}
        for role, text in zip(("user", "assistant"), EXCHANGES[n], strict=True)
    ]


def rows(nights, *numbers):
    path = nights.folder / f"rows-{''.join(map(str, numbers))}.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["conversation_id", "user_id", "role", "content", "timestamp"])
        writer.writerows(["t1", "ada", *m.values(), TIMES[n]] for n in numbers for m in exchange(n))
    return str(path)


def records(nights, *numbers):
    messages = [SYSTEM, *(m for n in numbers for m in exchange(n, timestamp=TIMES[n]))]
    return nights.archive({"conversation_id": "t1", "user_id": "ada", "messages": messages})


def calls(nights, *numbers, **session):
    def call(n):
        *sent, answer = (m for earlier in range(n + 1) for m in exchange(earlier))
        request = {"model": "m", "user": "ada", "messages": [SYSTEM, *sent]}
        response = {"id": f"call-{n}", "choices": [{"message": answer}]}
        return {"request": request, "response": response, "timestamp": TIMES[n], **session}

    return nights.archive(*map(call, numbers))


def calls_of_a_session(nights, *numbers):
    return calls(nights, *numbers, session_id="t1")


def responses(nights, *numbers):
    def response(n):
        text = [{"type": "output_text", "text": EXCHANGES[n][1]}]
        return {
            "object": "response",
            "id": f"resp-{n}",
            "previous_response_id": f"resp-{n - 1}" if n else None,
            "user": "ada",
            "created_at": TIMES[n],
            "input": EXCHANGES[n][0],
            "output": [{"type": "message", "role": "assistant", "content": text}],
        }

    return nights.archive(*map(response, numbers))


@pytest.mark.parametrize(
    ("form", "order"),
    [
        *((form, (0, 1, 2)) for form in (rows, records, calls, calls_of_a_session, responses)),
        *((form, (2, 0, 1)) for form in (rows, records, calls_of_a_session)),
        *((form, (2, 1, 0)) for form in (calls, responses)),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)),
)
def test_three_nights_give_the_memory_of_one_run(nights, tokenizer, form, order):
    parts, whole = [form(nights, n) for n in order], form(nights, 0, 1, 2)
    for part in parts:
        nights(archives=[part])
    at_once = Nights(nights.folder, tokenizer, nights.folder / "at-once")
    at_once(archives=[whole])
    assert all(word in nights.text() for word in ("penicillin", "Leeds", "vegetarian"))
    assert nights.text() == at_once.text()
    assert nights.store.show("ada").source_tokens == at_once.store.show("ada").source_tokens
    assert nights.store.stats()["conversations"] == 1
    assert not any(nights(archives=[each])["committed"] for each in (*parts, whole))
    nights.store.vacuum(0)
    assert '"4821"' not in nights.everything()


def test_parts_in_the_files_of_one_run_join_and_every_record_is_counted(nights, tokenizer):
    first, second, third = (records(nights, n) for n in range(3))
    summary = nights(archives=[third, first, records(nights, 0), second])
    assert summary["records"] == {"total": 4, "kept": 1, "merged": 3, "skipped": 0, "rejected": 0}
    assert all(word in nights.text() for word in ("Leeds", "vegetarian"))
    assert not any(nights(archives=[*each])["committed"] for each in permutations((first, third)))


def test_a_forgotten_conversation_is_blocked_under_each_nights_id(nights):
    parts = [responses(nights, n) for n in range(3)]
    nights(archives=parts[:1])
    nights(archives=parts[1:2])
    nights.store.forget(conversation_id="resp-0")
    assert not any(nights(archives=[part])["committed"] for part in parts)
    nights.store.lift(conversation_id="resp-0")
    assert nights.store.stats()["blocked"] == 0


def test_eviction_takes_the_text_too_and_a_later_part_brings_none_of_it_back(nights):
    bound = {"retention": Retention(max_units=2)}
    nights(chat("c", "I'm allergic to peanuts.", "I baked a quiche.", "I live in Oslo."), **bound)
    nights.store.vacuum(0)
    assert "quiche" not in nights.everything()
    nights(chat("c", "I bought a cello.", day=1))
    assert all(word in nights.text() for word in ("peanuts", "Oslo", "cello"))
    assert "quiche" not in nights.everything()


def test_an_idle_conversation_keeps_its_notes_and_the_text_of_its_ends(nights):
    nights(chat("c", *sentences(9), "I finally bought a cello!", *sentences(9, seed=1)))
    assert "i finally bought a cello!" in nights.everything()
    nights(chat("d", "I sing.", day=31))
    nights(chat("c", "I adopted a falcon.", day=32))
    nights.store.vacuum(0)
    assert "i finally bought a cello!" not in nights.everything()
    assert all(nights.store.recall(word, "ada").notes for word in ("cello", "falcon"))


def test_a_models_notes_outlast_a_later_part_of_a_sealed_conversation(nights):
    told = diary()
    user, name = told["user_id"], told["conversation_id"]
    with stub_server() as server:
        model = ModelJob("fake", ModelOptions(base_url=server.url, cache=False))
        flags = {"model": model, "retention": Retention(half_life_days=0)}
        nights(told, **flags)
        nights(chat("x", "Forget what I said about the cello.", user=user, day=2000), **flags)
        before = nights.text(user)
        nights(chat(name, "I moved to Quito.", user=user, day=2001), **flags)
    assert nights.store.validate() == []
    assert "cello" not in nights.text(user)
    assert nights.text(user).startswith(before)
    assert "Quito" in nights.text(user)


@pytest.fixture
def released(nights):
    """`night1.jsonl` and `night2.jsonl`, as 734a421 stored them with `--user "Cy "`."""
    shutil.copytree(RELEASED / "store", nights.path)
    return nights


@pytest.mark.parametrize(("user", "name", "day"), [("ada", "t1", 804), ("una", "u1", None)])
def test_a_later_part_joins_what_the_release_stored(released, user, name, day):
    assert released.store.validate() == []
    before = released.text(user)
    later = chat(name, "Yes.", "I bought a cello.", user=user, day=day)
    released(later, tokenizer="gpt2")
    joined = released.text(user)
    notes = before.partition("User: ")[2].splitlines()[0].split("; ")
    assert all(word in joined for word in (*notes, "penicillin", "vegetarian", "cello"))
    released(later, archives=[str(RELEASED / "night1.jsonl")], tokenizer="gpt2")
    assert released.text(user) == joined
    assert "lithium" not in released.everything()


def test_an_earlier_part_and_a_fuller_export_join_what_the_release_stored(released):
    released(chat("t1", "I keep bees.", day=802))
    whole = json.loads((RELEASED / "night1.jsonl").read_text().splitlines()[0])
    whole["messages"][2]["content"] = "I live in York."
    whole["messages"] += chat("", "I bought a cello.", day=804)["messages"]
    released(whole)
    assert [released.text().count(w) for w in ("bees", "York", "cello", "penicillin")] == [1] * 4
    assert "Leeds" not in released.text()


@pytest.mark.parametrize("first", ["rollback", "clear", "forget"])
def test_a_request_that_the_release_stored_holds_for_good(released, first):
    store = released.store
    assert "divorce" not in store.show("bo", version=1).text
    if first == "clear":
        store.clear()
    elif first == "forget":
        store.forget("bo", conversation_id="asked", purge=False)
    store.rollback(1)
    released(archives=[str(RELEASED / "night1.jsonl")])
    assert "kayak" in released.text("bo")
    assert "divorce" not in released.text("bo")


def test_an_undated_request_that_the_release_left_undone_is_carried_out(released):
    released(chat("new", "I sing.", user="dee", day=900))
    assert "HIV" not in released.text("dee")
    assert "bees" in released.text("dee")


def test_an_id_that_the_release_stored_with_its_padding_is_reached(released):
    assert "goats" in released.text("Cy ")
    released(chat("c2", "I keep yaks.", user="Cy "))
    assert MemoryStore(released.path).forget("Cy ").conversations == 2
    assert not any(word in released.everything() for word in ("goats", "yaks"))
