"""A file of edits that is applied night after night, while a policy takes its notes."""

from datetime import date

import pytest

from memcomp.errors import UsageError
from memcomp.options import today
from tests.sample_stores import chat, under

NOW = (today() - date(2024, 1, 1)).days
HOME = [{"user": "ada", "text": "Lives in Narva"}]


def test_an_excluded_line_stops_nothing_and_returns_under_a_looser_policy(nights):
    export = [*HOME, {"user": "ada", "text": "Has asthma"}]
    nights(chat("c1", "I drive a Volvo."))
    nights.store.edit(export)
    nights.idle(**under(exclude=["health"]))
    assert nights.store.edit(export).unchanged == 2
    with pytest.raises(UsageError, match="excludes"):
        nights.store.remember("Has asthma", "ada")
    assert "asthma" not in nights.everything()
    nights.idle(**under(exclude=["religion"]))
    assert nights.store.edit(export).remembered == 1
    assert "Has asthma" in nights.profile()


@pytest.mark.parametrize("limit", [{"max_age_days": 30}, {"fields": {"home": {"ttl_days": 30}}}])
@pytest.mark.parametrize(
    ("said", "is_taken_again"),
    [("I like tea.", True), ("I moved to Riga.", False), ("Forget everything about me.", False)],
)
def test_an_expired_line_does_not_undo_what_its_user_said(nights, limit, said, is_taken_again):
    nights(chat("c1", "I drive a Volvo.", day=NOW - 1))
    nights.store.edit(HOME)
    nights(chat("c2", said, day=NOW + 10), chat("c3", "I keep goats.", day=NOW + 11))
    nights.idle(**under(day=NOW + 35, **limit))
    assert "Narva" not in nights.text()
    assert not nights.idle(**under(day=NOW + 36))["committed"]
    assert nights.store.edit(HOME).remembered == is_taken_again
    nights.idle(**under(day=NOW + 99, max_age_days=30))
    assert list(nights.store.users()) == []
