"""Three nights of one life, through batch files. A model wrote the chats and the script."""

from pathlib import Path

import pytest

from memcomp.llm.batch_files import WaitingForBatch
from memcomp.llm.options import ModelOptions
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import Scripted, answer_batch

FOLDER = Path(__file__).parent / "profile_nights"
SCRIPT = {
    "I'm Priya": [
        "name: name is [+Priya]",
        "job: works as [+data analyst]",
        "employer: works at [+Shopify]",
        "place: lives in [+Toronto]",
        "units: always answer in [+metric]",
        "length: keep replies [+short]",
        "format: use [+no bullet points]",
    ],
    "I'm vegetarian": [
        "diet: is [+vegetarian]",
        "partner: has boyfriend [+Tom]",
        "partner: boyfriend Tom is [+allergic to shellfish]",
    ],
    "I have a cold": [
        "fact: has cold this week",
        "plan: is training for Toronto half marathon on March 15",
    ],
    "I drive a": ["vehicle: drives [+2015 Honda Civic]", "fact: Civic's check engine light is on"],
    "I take sertraline": ["medicine: takes [+sertraline] 50mg", "condition: has [+anxiety]"],
    "Big news": [
        "employer!: works at [+Stripe]",
        "event: last day at Shopify was Friday",
        "plan: is relocating to Dublin next month",
    ],
    "I sold the": ["vehicle!: sold [-Civic]", "diet!: is [+pescatarian], eats fish again"],
    "changed my mind": ["format!: [+bullet points] are fine"],
    "Settled in": [
        "place!: lives in [+Dublin]",
        "dwelling!: has [+flat in Rathmines]",
        "partner!: broke up with [-Tom] in July",
    ],
    "I got promoted": [
        "job!: leads [+risk analytics team]",
        "medicine!: no longer takes [-sertraline], since June",
    ],
    "oven temps": ["units+: give oven temps in [+Fahrenheit]"],
    "We use Postgres": ["work: uses [+Postgres 14]", "rule: use [+pytest], never unittest"],
    "timing out": ["event: index on created_at didn't help /orders timeout"],
    "N+1": ["fact: recommended prefetch_related('items') for N+1 on line items"],
    "That fixed it": [
        "event: prefetch_related fixed /orders; p95 went from 4s to 300ms",
        "rule: never push to [+main] directly, always open PR",
    ],
}
ENDINGS = [
    ("data analyst", "works at Stripe"),
    ("works at Shopify", "works at Stripe"),
    ("no bullet points", "are fine"),
    ("is vegetarian", "pescatarian"),
    ("drives", "sold Civic"),
    ("lives in Toronto", "lives in Dublin"),
    ("relocating", "lives in Dublin"),
    ("boyfriend Tom", "broke up"),
    ("sertraline 50mg", "no longer takes"),
]


def consolidate(nights, *names):
    folder = nights.folder / "-".join(names)
    model = ModelJob("fake", ModelOptions(batch_dir=str(folder)))
    for number in range(1, 5):
        try:
            return nights(archives=[str(FOLDER / name) for name in names], model=model)["metrics"]
        except WaitingForBatch:
            answer_batch(folder, number, Scripted(SCRIPT, ENDINGS))
    raise AssertionError("notes, summaries and verdicts take three rounds at most")


@pytest.mark.parametrize("order", ["1 2 3", "3 1 2", "123"])
def test_the_profile_is_what_is_true_after_the_last_night(nights, order):
    for night in order.split():
        metrics = consolidate(nights, *(f"night{number}.jsonl" for number in night))
        assert metrics["model_dropped_notes"] == metrics["model_verdict_fallbacks"] == 0
    memory = nights.store.show("priya")
    assert [entry.text.removeprefix("instruction: ") for entry in memory.profile] == [
        "name is Priya",
        "lives in Dublin",
        "has flat in Rathmines",
        "works at Stripe",
        "leads risk analytics team",
        "broke up with Tom in July",
        "has anxiety",
        "is pescatarian, eats fish again",
        "always answer in metric",
        "keep replies short",
        "bullet points are fine",
        "give oven temps in Fahrenheit",
    ]
    assert not memory.open_items


def test_a_developers_rules_stand_and_what_was_tried_is_noted(nights):
    consolidate(nights, "developer.json")
    memory = nights.store.show("dev")
    rules = " ".join(entry.text for entry in memory.profile if entry.field == "instructions")
    assert "pytest, never unittest" in rules
    assert "never push to main" in rules
    assert "didn't help" in memory.text
    assert "prefetch_related fixed" in memory.text
