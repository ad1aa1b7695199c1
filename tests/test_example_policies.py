from pathlib import Path

import pytest

from memcomp import MemoryCompiler, read_policy
from tests.sample_fields import dialogue

POLICIES = Path(__file__).parent.parent / "policies"
CHATS = {
    "assistant": (
        [
            "I'm learning Portuguese. Can you quiz me on verbs?",
            "A: Of course. Shall we start with the present tense?",
            "Yes. My son is learning the violin, so it's noisy here.",
            "A: Understood.",
            "My goal is to run a half marathon. My time zone is GMT.",
            "A: Good luck with it.",
            "Should I learn Italian as well?",
        ],
        {"learning": ["Portuguese"], "goals": ["marathon"], "time_zone": ["GMT"]},
    ),
    "support": (
        [
            "Hi, I'm on the Pro plan. The CSV export has been failing since Monday.",
            "A: Sorry about that. Which system do you use, and what is your order number?",
            "I'm on Windows 10. My order number is B77120.",
            "A: Thanks. I've opened ticket T-8841. How do you prefer to be contacted?",
            "By email",
            "A: Will do.",
            "How much is the Enterprise plan? My colleague uses a Mac.",
            "A: It is $40 a seat.",
            "We upgraded to the Business plan this morning.",
        ],
        {
            "plan": ["Business"],
            "setup": ["Windows"],
            "references": ["B77120"],
            "contact_preference": ["email"],
        },
    ),
    "coding": (
        [
            "Our backend is written in Rust. Our database is MySQL. Can you add an endpoint?",
            "A: Sure. I'd suggest using Jest for the client tests.",
            "Our tests are written in Vitest. Always install packages with pnpm.",
            "A: Understood.",
            "Never push directly to master. I prefer spaces over tabs.",
            "A: Noted.",
            "Should we use Redis for caching? Use npm just for this one script.",
            "A: It is not needed yet.",
            "We switched from MySQL to Postgres.",
        ],
        {
            "stack": ["Rust", "Postgres"],
            "test_framework": ["Vitest"],
            "package_manager": ["pnpm"],
            "git_workflow": ["master"],
            "code_style": ["spaces"],
        },
    ),
}


@pytest.mark.parametrize("path", sorted(POLICIES.glob("*.toml")), ids=lambda path: path.stem)
def test_an_example_policy_fills_its_fields_and_no_more(path, tokenizer):
    policy, (turns, wanted) = read_policy(path), CHATS[path.stem]
    profile = MemoryCompiler(tokenizer=tokenizer, policy=policy).compress(dialogue(*turns)).profile
    for field in (each.name for each in policy.fields if each.is_own):
        texts = [entry.text for entry in profile if entry.field == field]
        assert len(texts) == len(wanted.get(field, ())), (field, texts)
        assert all(word in text for word, text in zip(wanted.get(field, ()), texts, strict=True))
