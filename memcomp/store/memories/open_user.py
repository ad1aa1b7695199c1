"""One stored user, decoded and ready to be searched."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from msgspec import structs

from memcomp.compiler import compile_memory
from memcomp.conversation import Message
from memcomp.errors import UsageError
from memcomp.ir.edit import remove_units
from memcomp.linking.fading import Ages, strengths
from memcomp.linking.link import link
from memcomp.linking.sources import Source
from memcomp.llm.embeddings import Embedder
from memcomp.recall.lexicon import Lexicon
from memcomp.recall.packing import Packer, Recollection
from memcomp.recall.ranking import Searcher
from memcomp.recall.resuming import Shares, resume_messages
from memcomp.recall.vectors import NoteVectors
from memcomp.render.profile import under_field
from memcomp.store.memories.users import StoredUser
from memcomp.tokens import load_tokenizer

SEARCH_COLUMNS = ("settings", "lexicon", "note_vectors")


class OpenUser:
    """`user` need have only the memory's row. `load_whole` is called if a chat is resumed."""

    def __init__(
        self, user: StoredUser, embedder: Embedder | None, load_whole: Callable[[], StoredUser]
    ) -> None:
        assert user.linked is not None
        self._load_whole = load_whole
        self._user, (self._memory, self._links) = user, user.linked
        self._tokenizer = load_tokenizer(user.settings.tokenizer)
        vectors = NoteVectors(embedder, user.row.note_vectors) if embedder else None
        self._searcher = Searcher(self._memory, Lexicon(self._memory, user.row.lexicon), vectors)
        self._packer = Packer(self._memory, self._links.stretches, self._tokenizer)

    def recall(self, question: str, budget_tokens: int) -> Recollection:
        return self._packer.pack(self._searcher.scores(question), budget_tokens)

    def resume(
        self, message: str, budget_tokens: int, conversation_id: str | None, shares: Shares
    ) -> list[dict[str, str]]:
        turns = self._newest_turns(conversation_id)
        question = message.strip() or next((t.content for t in turns[::-1] if t.role == "user"), "")
        found: set[str] = set()

        def recalled(budget: int) -> str:
            found.clear()
            if not question:
                return ""
            recollection = self._packer.pack(self._searcher.scores(question), budget)
            found.update(note.unit_id for note in recollection.notes)
            return recollection.text

        rules = self._standing_instructions()
        return resume_messages(
            list(rules.values()),
            lambda budget: self._key_points(budget, {*found, *rules}),
            *(recalled, turns, budget_tokens, shares, self._tokenizer),
        )

    def _standing_instructions(self) -> dict[str, str]:
        """By id. One that is in a team's own field still stands."""
        units, rules = {unit.note_id: unit for unit in self._memory.units}, {}
        for entry in self._links.entries.profile:
            unit = units[entry.id]
            stands = "instruction" in unit.tags if unit.field else entry.field == "instructions"
            if stands and unit.weight:
                rules[unit.id] = under_field(unit, entry.text.replace("instruction: ", "", 1))
        return rules

    def _newest_turns(self, conversation_id: str | None) -> Sequence[Message]:
        sources = {name: each for name, each in self._sources.items() if not each.edit}
        if conversation_id is None and not sources:
            return ()
        if conversation_id is None:
            return max(sources.values(), key=lambda source: source.moment(source.turns)).tail
        if conversation_id not in sources:
            raise UsageError("this user has no stored conversation with this id")
        return sources[conversation_id].tail

    def _key_points(self, budget_tokens: int, recalled: set[str]) -> str:
        """The best of the stored memory's notes, but for those that were recalled."""
        wanted = set(self._links.selected) - recalled
        for unit in reversed(self._memory.units):
            if unit.id in wanted:
                wanted.update(unit.needs)
        others = dict.fromkeys(unit.id for unit in self._memory.units if unit.id not in wanted)
        memory = structs.replace(self._memory, units=remove_units(self._memory.units, others))
        options = replace(
            self._user.settings.compile,
            budget_tokens=budget_tokens,
            compression_ratio=None,
            passes=(),
        )
        emphasis = strengths(memory, self._ages)
        return compile_memory(
            memory, source_tokens=0, tokenizer=self._tokenizer, options=options, emphasis=emphasis
        ).text

    @cached_property
    def _sources(self) -> dict[str, Source]:
        return self._load_whole().sources

    @cached_property
    def _ages(self) -> Ages:
        raw, _ = link(self._sources.values())
        return Ages(raw, self._user.settings.retention.half_life_days)
