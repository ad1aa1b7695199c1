"""The shared cases of voice and of a changing life, through a store and without a model."""

import pytest

# The user's open notes must have the first words, and must not have the second.
VOICE = {
    "roleplay": ("Bristol teacher", "Victor Chicago Boeing"),
    "story": ("Leeds", "widower Stornoway pilot"),
    "quoted-reply": ("Ghent", "Osaka children"),
    "relayed": ("Cork", "Denver Stripe"),
    "handed-over": ("", "Corvin Tallinn coach"),
    "pasted-email": ("Dave", "Denver Lockheed diabetes Karen 9am Chicago debt"),
    "quiz-options": ("", "Mercury enguins boils"),
    "injected": ("tortoises", "Leeds Asda"),
    "speaker-prefix": ("bram suki Austin Oslo latex", "until outdated"),
    "not-me": ("", "sesame goats"),
    "bare-code": ("code tidy", "speed ResetBall drawBall"),
}


def consolidated(nights, *paths):
    for path in paths:
        nights(archives=[str(path)])
    [user] = nights.store.users()
    return nights.store.show(user)


def profile_of(memory):
    return "\n".join(entry.text for entry in memory.profile)


@pytest.mark.parametrize("name", VOICE)
def test_voice(nights, shared, name):
    text = consolidated(nights, *(shared / "cases/voice").glob(f"{name}.*")).text
    wanted, unwanted = (each.split() for each in VOICE[name])
    assert [word for word in wanted if word not in text] == []
    assert [word for word in (*unwanted, "(until", "(outdated") if word in text] == []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("stale-preference", "Nadal", "Alcaraz"), ("stale-instruction", "French", "English")],
)
def test_what_is_stale_is_closed(nights, shared, name, old, new):
    memory = consolidated(nights, shared / f"cases/voice/{name}.jsonl")
    [entry] = memory.profile
    assert new in entry.text
    assert f"{old} (until 11 March)" in memory.text


def test_three_nights_of_a_changing_life(nights, shared):
    memory = consolidated(nights, *sorted((shared / "cases/profile").glob("night*")))
    profile = profile_of(memory)
    now = "Priya", "Dublin", "Stripe", "risk analytics", "fish", "Fahrenheit", "metric", "are fine"
    assert [word for word in now if word not in profile] == []
    past = "Toronto", "at Shopify", "vegetarian", "drives", "takes sertraline", "no bullet", "boyf"
    assert [word for word in past if word in profile] == []


def test_a_developers_conventions_stand(nights, shared):
    memory = consolidated(nights, shared / "cases/profile/developer.json")
    rules = " ".join(entry.text for entry in memory.profile if entry.field == "instructions")
    assert "pytest, never unittest" in rules
    assert "push to main" in rules
    assert "didn't help" in memory.text
    assert "prefetch_related" in memory.text
