import json

import pytest

from memcomp.llm.options import ModelOptions
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import Scripted, complete, stub_server
from tests.sample_stores import LATER, chat

SCRIPT = {
    "at Acme": ["employer: works at [+Acme]"],
    "cycle to the office": ["hobby: [+cycles] to the office"],
    "shifts at a bar": ["employer+: does shifts at a [+bar]"],
    "Handed in my badge": ["employer!: handed in badge"],
    "Quit the pub": ["employer!: quit the [-pub]"],
    "in Porto": ["place: lives in [+Porto]"],
    "in Leeds": ["place!: lives in [+Leeds]"],
    "keep goats": ["pet: keeps [+goats]"],
    "my brother typing": ["disown: brother was typing about goats"],
    "I'm pregnant": ["condition: is [+pregnant]"],
    "Our baby": ["family: has [+baby]"],
    "see the dentist": ["plan: will see the dentist"],
    "cancelled the dentist": ["event: cancelled the dentist"],
}
ENDINGS = [
    ("Acme", "badge"),
    ("cycles", "badge"),
    ("bar", "pub"),
    ("Porto", "Leeds"),
    ("pregnant", "baby"),
    ("keeps goats", "brother"),
    ("see the dentist", "cancelled"),
]
WORK = chat("work", "I work at Acme.", "I cycle to the office.", "I live in Porto.")
LEAVING = chat("leaving", "Handed in my badge today.", day=30)
MOVE = chat("move", "I'm in Leeds for good.", day=40)


class Judged:
    """Nights with a scripted model behind a server."""

    def __init__(self, nights, server):
        self.nights, self.script = nights, Scripted(SCRIPT, ENDINGS)
        self.answer = self.script
        self.model = ModelJob("fake", ModelOptions(base_url=server.url, cache=False))
        server.respond = lambda body: (200, complete(body, self.answer))

    def __call__(self, *records):
        return self.nights(*records, model=self.model)["metrics"]

    def profile(self, user="ada"):
        return {entry.text for entry in self.nights.store.show(user).profile}


@pytest.fixture
def judged(nights):
    with stub_server() as server:
        yield Judged(nights, server)


@pytest.mark.parametrize(
    "order",
    [[[WORK], [LEAVING]], [[LEAVING], [WORK]], [[WORK, LEAVING]]],
    ids=["in order", "late", "at once"],
)
def test_a_verdict_ends_what_no_word_names_whichever_night_brings_it(judged, order):
    assert sum(judged(*night)["model_verdicts"] for night in order) == 2
    assert judged.profile() == {"lives in Porto", "handed in badge"}
    assert "Acme (until 31 January)" in judged.nights.text()


def test_erasing_the_later_note_leaves_the_verdict_standing_when_all_is_read_again(judged):
    nights = judged.nights
    judged.nights(WORK, LEAVING)  # by the rules, whose wording the model then replaces
    nights.store.forget("ada", note_id=nights.id_of("Porto"))
    judged(WORK, LEAVING)
    nights.store.forget("ada", note_id=nights.id_of("badge"))
    nights.store.clear()
    judged(WORK, LEAVING)
    assert judged.profile() == set()
    assert "porto" not in nights.everything()
    assert "badge" not in nights.everything()


def test_a_model_can_end_an_edit_and_an_edit_a_models_note(judged):
    judged(WORK)
    judged.nights.store.remember("Works at Telia", "ada")
    judged.nights.store.remember("Lives in Porto, by the river", "ada")
    judged(chat("move", "I'm in Leeds for good.", day=LATER))
    assert judged.profile() == {"Works at Telia", "lives in Leeds", "cycles to the office"}


def test_verdicts_are_stored_and_so_outlast_the_model(judged):
    judged(WORK, LEAVING)
    before = judged.nights.text()
    judged.nights(chat("other", "Hello.", user="bo"), recompile=True)
    assert judged.nights.text() == before
    assert "cycles to the office" not in judged.profile()


def test_what_the_model_leaves_open_no_rule_ends(judged):
    judged(WORK, chat("bar", "I do shifts at a bar.", day=5))
    judged(chat("quit", "Quit the pub.", day=9))
    assert judged.profile() == {"works at Acme", "cycles to the office", "lives in Porto"}


def test_news_in_another_field_ends_what_has_run_its_course(judged):
    judged(chat("due", "I'm pregnant."))
    judged(chat("born", "Our baby won't nap.", day=200))
    assert judged.profile() == {"has baby"}


def test_a_verdict_reaches_every_repeat(judged):
    judged(*(chat(f"c{day}", "I live in Porto.", day=day) for day in range(30)))
    judged(MOVE)
    assert judged.profile() == {"lives in Leeds"}
    assert judged.script.judged[-1].count("Porto") == 1
    assert "lives in Leeds (a change)" in judged.script.judged[-1]


def test_a_verdict_ends_a_rule_made_entry(judged):
    judged.nights(chat("old", "I work at Acme."))
    judged(LEAVING)
    assert "Acme (until" in judged.nights.text()


def test_a_disowning_takes_what_the_model_names_and_no_more(judged):
    mixed = ("I live in Porto.", "I keep goats.")
    judged(chat("goats", *mixed))
    judged(chat("sorry", "The goats? That was my brother typing.", day=1))
    judged(chat("goats", *mixed, "Bye."))  # read again, so judged again
    assert judged.profile() == {"lives in Porto"}
    assert "keeps goats" not in judged.nights.text()


def test_a_plan_that_was_dropped_is_no_open_item(judged):
    judged(chat("plan", "I will see the dentist."))
    assert judged.nights.store.show("ada").open_items
    judged(chat("off", "I cancelled the dentist.", day=2))
    assert not judged.nights.store.show("ada").open_items


def test_a_verdict_goes_with_the_note_that_gave_it(judged):
    judged(WORK, LEAVING)
    judged.nights.store.forget(conversation_id="leaving")
    assert "works at Acme" in judged.profile()
    assert "badge" not in judged.nights.everything()


def test_two_users_never_share_a_prompt(judged):
    goats = [chat(f"b{day}", "I keep goats.", user="bo", day=day) for day in (0, 1)]
    judged(WORK, MOVE, *goats)
    assert sorted(("goats" in data, "Porto" in data) for data in judged.script.judged) == [
        (False, True),
        (True, False),
    ]


def test_no_call_is_made_where_nothing_can_end(judged):
    judged(WORK)
    judged(chat("goats", "I keep goats.", day=3))
    assert judged.script.judged == []


@pytest.mark.parametrize(
    ("ended", "fault"), [([], "empty"), ([{"note": 4, "by": 1}], "ungrounded"), (None, "invalid")]
)
def test_after_an_unsound_reply_the_rules_decide(judged, ended, fault):
    def weak(instructions, data):
        is_verdict = "Which have ended" in data
        return json.dumps({"ended": ended}) if is_verdict else judged.script(instructions, data)

    judged.answer = weak
    metrics = judged(WORK, MOVE)
    assert (metrics["model_verdict_fallbacks"], metrics[f"model_faults_{fault}"]) == (1, 3)
    assert judged.profile() == {"works at Acme", "cycles to the office", "lives in Leeds"}
