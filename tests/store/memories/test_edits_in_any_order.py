import random

import pytest

from memcomp import MemoryStore
from tests.sample_stores import chat, reply

SAID = {
    "Tartu": "I live in Tartu.",
    "Volvo": "I drive a Volvo.",
    "figs": "I'm allergic to figs.",
    "glazier": "I work as a glazier.",
}
CHATS = [("Tartu", "Volvo"), ("figs", "Tartu"), ("glazier", "figs")]


class Life:
    """One user's store, beside the words that each of its versions should hold."""

    def __init__(self, nights, monkeypatch, rng):
        self.nights, self.monkeypatch, self.rng = nights, monkeypatch, rng
        MemoryStore.create(nights.path, buckets=1)
        self.store = MemoryStore(nights.path, embedder="none")
        self.heard, self.replaced, self.erased = set(), set(), set()
        self.versions, self.word_of, self.id_of = {}, {}, {}

    @property
    def words(self):
        return self.heard - self.replaced - self.erased

    def night(self, **options):
        number = self.rng.randrange(len(CHATS))
        words = CHATS[number]
        said = " ".join(SAID[word] for word in words)
        self.nights(chat(f"c{number}", said, reply(f"{words[0]}, noted."), day=number), **options)
        self.heard |= set(words)

    def recompile(self):
        self.monkeypatch.setattr("memcomp.frontend.embedded.VERSION", self.rng.random())
        self.night(recompile=True)

    def remember(self, replaces=None):
        word = f"voucher{chr(ord('a') + len(self.word_of))}x"
        self.store.remember(f"Holds {word}", "ada", field="other", replaces=replaces)
        self.heard.add(word)

    def replace(self):
        if word := self.any_word():
            self.remember(self.id_of[word])
            self.replaced.add(word)

    def erase(self):
        if word := self.any_word():
            self.store.forget("ada", note_id=self.id_of[word], purge=False)
            self.erased.add(word)

    def rollback(self):
        version = self.rng.choice(list(self.versions))
        self.store.rollback(version)
        self.heard, self.replaced = map(set, self.versions[version])
        self.id_of = {}

    def any_word(self):
        return self.words and self.rng.choice(sorted(self.words))

    def check(self):
        memory = self.store.show("ada")
        assert len(memory.profile) == len(self.words)
        for word in self.words:
            [note] = (entry.id for entry in memory.profile if word in entry.text)
            assert self.id_of.setdefault(word, note) == note
            assert self.word_of.setdefault(note, word) == word
        assert not any(word in memory.text for word in self.erased | self.replaced)
        self.versions[memory.version] = set(self.heard), set(self.replaced)


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 20))]
)
def test_nights_edits_recompiles_and_rollbacks_in_any_order(nights, monkeypatch, seed):
    life = Life(nights, monkeypatch, random.Random(seed))
    steps = [life.night, life.recompile, life.remember, life.replace, life.erase, life.rollback]
    for step in (life.night, *life.rng.sample(2 * steps, 12)):
        step()
        life.check()
    life.store.vacuum()
    everything = nights.everything()
    assert [word for word in life.erased if word.lower() in everything] == []
    assert life.store.validate() == []
