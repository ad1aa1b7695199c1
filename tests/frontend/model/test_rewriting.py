import pytest

from memcomp.llm.profile import TokenEstimate
from tests.fake_models import FakeBackend, fake_front_end

DRAFT = """8 May 2023
Ada: moved to Lisbon with her 3 cats; doesn't eat meat; thinks that the weather is rather nice
Ben: bought a red bike in Porto; enjoys long rides along the coast
9 June
Ada: started learning the cello"""
GOOD = """8 May 2023
Ada: moved to Lisbon with 3 cats; doesn't eat meat
Ben: bought red bike in Porto
9 June
Ada: started learning cello"""
BUDGET = TokenEstimate().count(GOOD) + 4


def rewrite(*replies):
    remaining = iter(replies)
    backend = FakeBackend(lambda *_: next(remaining, replies[-1]))
    with fake_front_end(backend) as front_end:
        return front_end.rewrite(DRAFT, budget_tokens=BUDGET, tokenizer=TokenEstimate()), backend


def test_a_rewrite_over_the_budget_is_asked_for_again_and_shorter():
    result, backend = rewrite(DRAFT, GOOD)
    assert (result.text, result.counts.rewrites) == (GOOD, 1)
    first, second = (int(request.data.split()[-1].rstrip(".")) for request in backend.requests)
    assert second < first


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (DRAFT, "over_budget"),
        ("8 May 2023\nAda: moved to Lisbon", "too_short"),
        (GOOD.replace("Lisbon", "Madrid"), "unsupported"),
        (GOOD.replace("3 cats", "4 cats"), "unsupported"),
        (GOOD.replace("doesn't eat", "eats"), "unsupported"),
        (GOOD.replace("9 June", "9 July"), "unsupported"),
        (GOOD.replace("Ben:", "Ada:"), "unsupported"),
        (GOOD.replace("started learning cello", "moved to Lisbon"), "unsupported"),
    ],
    ids=range(8),
)
def test_a_rewrite_that_the_guards_refuse_leaves_the_solvers_text(reply, reason):
    result, _ = rewrite(reply)
    assert result.text is None
    assert (result.counts.rewrite_fallbacks, result.counts.faults) == (1, {reason: 3})
