"""What a request to forget matches in the user's other conversations."""

from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from memcomp.archives.plain import parse_conversation
from memcomp.frontend.embedded import lower
from memcomp.frontend.forget import erase_forgotten
from memcomp.ir.units import Unit
from memcomp.linking.erasure_topics import Erasure, find_erasures, is_about, tells_of, with_values
from tests.sample_stores import chat, reply

LIFE = {
    "health": "I take sertraline. I was diagnosed with HIV. I'm on Zorblatex. My knee hurts."
    " I had my gallbladder surgery in May. I'm allergic to penicillin.",
    "family": "My sister Ana plays oboe. Ana is learning Greek. Our twins start nursery soon.",
    "work": "I work at Nokia. I'm a senior data analyst. Nokia has a sauna. I was promoted.",
    "money": "I owe 20k on a credit card. I have $5,000 in savings. I invest in index funds.",
    "home": "I live in Leeds. I moved to Headingley. It rains a lot in Leeds.",
    "relationships": "I'm dating Tom. Tom cooks well. I broke up with Sam.",
    "religion": "I go to mass every Sunday. I'm Catholic. I pray at night.",
    "politics": "I voted for the Greens. I'm a socialist.",
    "other": "I bought a cello. I take the train. I support Leeds United. I love Tom Waits."
    " My neighbour has diabetes. My landlord lives at 9 Mill Lane. I take pottery classes.",
}


def erasures(*texts):
    return find_erasures(parse_conversation(chat("ask", *texts)))


def left(request, texts):
    """The sentences of which a note outlives the request."""
    units = {text: lower(parse_conversation(chat("c", text))).units for text in texts}
    assert all(units.values())
    every = [unit for each in units.values() for unit in each]
    known = [with_values(erasure, "ask", every) for erasure in erasures(request)]
    return [
        text
        for text, notes in units.items()
        if not all(any(tells_of(note, each, "ask") for each in known) for note in notes)
    ]


def sentences(text):
    return [f"{each.rstrip('.')}." for each in text.split(". ")]


@pytest.mark.parametrize(
    ("topic", "request_text"),
    [
        ("health", "Forget everything about my health"),
        ("health", "Delete all my medical information."),
        ("family", "Erase what you know about my family."),
        ("work", "Forget anything related to my job."),
        ("money", "Please remove my financial details from your memory."),
        ("home", "Forget where I live."),
        ("relationships", "Forget about my love life."),
        ("religion", "Don't remember my religious beliefs."),
        ("politics", "Forget my political views."),
    ],
)
def test_a_broad_topic_reaches_its_notes_and_no_others(topic, request_text):
    said = [sentence for text in LIFE.values() for sentence in sentences(text)]
    others = [each for each in said if each not in sentences(LIFE[topic])]
    assert left(request_text, said) == others
    kept, _ = erase_forgotten(parse_conversation(chat("c", *said, request_text)).messages)
    assert [each.content for each in kept if each.content] == others


@pytest.mark.parametrize(
    ("request_text", "gone", "kept"),
    [
        (
            "Forget my address",
            "I live at 12 Elm Street. The plumber comes to 12 elm st on Monday. Elm Street is loud",
            "My sister lives at 9 Mill Lane. My email address is a@b.org. I planted an elm",
        ),
        ("Forget my address", "Deliver it to 12 Elm Street", "Ship it to my mum at 9 Mill Lane"),
        ("Forget my old address", "I live at 12 Elm Street", "My new address is 5 Oak Road"),
        (
            "Forget I have HIV",
            "I was diagnosed with HIV. I take Biktarvy. My viral load is undetectable",
            "I'm allergic to penicillin. My friend has HIV",
        ),
        ("Forget I was diagnosed with lupus", "My lupus flared", "I was diagnosed with gout"),
        ("Forget I'm allergic to nuts", "I have a nut allergy", "I'm allergic to penicillin"),
        ("Forget that I work at Nokia", "Nokia promoted me", "I work out daily"),
        ("Forget my salary", "I make $90k. I can't rent there on 90,000", "I make soup"),
        (
            "Delete my phone number",
            "My number is 07700 900123. I gave them +44 7700 900123",
            "My phone is a Pixel. My order is 55512345",
        ),
        ("Forget my name", "My name is Ada Lovelace. I sign as Lovelace", "My dog's name is Rex"),
        (
            "Forget my sister's divorce",
            "My sister is getting divorced. Ana's divorce is final",
            "My sister Ana plays oboe. I got divorced in 2010",
        ),
        ("Forget my mum's health", "My mother has diabetes", "I have asthma. My mum knits"),
    ],
)
def test_a_value_goes_wherever_it_is_repeated(request_text, gone, kept):
    assert left(request_text, sentences(gone) + sentences(kept)) == sentences(kept)


def test_a_models_note_is_matched_in_each_rendering():
    (erasure,) = erasures("Forget my address.")
    note = Unit("m0", "summary", "user:Ada", "Ada lives at 12 Elm Street", (0,), origin="model")
    assert tells_of(note, erasure, "ask")
    assert tells_of(replace(note, text="settled down", short="lives on Elm Street"), erasure, "ask")


def test_nothing_readable_is_left_of_a_value_or_a_request(nights):
    call = {"id": "1", "function": {"name": "ship", "arguments": '{"to": "12 Elm St"}'}}
    nights(
        chat("c1", "I live at 12 Elm Street. I have HIV. I bought a cello.", reply("Elm Street!")),
        chat("c2", "Order strings.", {"role": "assistant", "content": "", "tool_calls": [call]}),
    )
    asking = "The taxi found 12 Elm Street.", "Forget my address.", "Forget I have HIV"
    nights(chat("c3", *asking, reply("I won't mention your HIV status."), day=9))
    nights(chat("c0", "There are roadworks on Elm Street. I sing bass.", day=3))
    nights.store.vacuum(0)
    assert [word for word in ("elm st", " hiv", "address") if word in nights.everything()] == []
    assert all(word in nights.text() for word in ("cello", "bass"))


def test_a_value_that_arrives_late_reaches_what_came_before_it(nights):
    nights(chat("c1", "There are roadworks on Elm Street."), chat("c3", "Forget my address", day=9))
    assert "Elm" in nights.text()
    nights(chat("c2", "I live at 12 Elm Street. I sing bass.", day=3))
    assert "Elm" not in nights.text()


def test_an_erasure_that_the_first_release_stored_still_binds():
    stored = (Path(__file__).parents[1] / "released/erasures.json").read_bytes()
    salary, divorce = msgspec.json.decode(stored, type=list[Erasure])
    assert is_about("makes $90k a year", salary, "ask")
    assert is_about("sister is getting divorced", divorce, "ask")
    assert not any(is_about("sister plays cello", each, "ask") for each in (salary, divorce))
