"""Why a phrase was kept, merged or dropped, read from a compilation's remarks."""

from collections.abc import Iterator

from memcomp.compiler.pipeline import CompiledMemory
from memcomp.conversation import Conversation
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Unit
from memcomp.language.terms import wording
from memcomp.speaker_names import speaker_label

_MOST_PLACES = 10
REASONS = {
    "secret": "a secret in this turn was redacted",
    "contact": "contact details in this turn were redacted",
    "forget_request": "it asks to have something forgotten",
    "forgotten": "the user asked to have it forgotten",
    "forgotten_echo": "it repeats something that the user asked to have forgotten",
    "completed_by_question": "it took its subject from the question",
    "pronoun_replaced": "its pronoun was replaced",
    "follows_antecedent": "it can be shown only after",
    "introduction": "it gives the speaker's name",
    "denied_by": "it was denied by",
    "denied": "it was denied",
    "agrees_with": "it takes its words from",
    "differs_from": "it takes its words, reversed, from",
    "part_of_question": "it is part of the question",
    "greeting": "it is a greeting or a courtesy",
    "filler": "it is filler",
    "boilerplate": "it is boilerplate",
    "advice": "it is general advice",
    "question": "it is a question, and only answers are remembered",
    "says_nothing": "none of its words is specific",
    "unresolved_reference": "it cannot be understood by itself",
    "antecedent_dropped": "the note that it depends on was dropped",
    "stale_summary": "it sums up something that is no longer true",
    "date_resolved": "its relative time became a date",
    "superseded": "it was overtaken by",
    "overtaken": "it may no longer hold, and left the profile, because of",
    "item_ended": "one of the things that it listed was ended by",
    "named_by_field": "it took its subject from its field",
    "disowned": "its speaker disowned it in",
    "corrected": "it was corrected to",
    "duplicate": "it repeats",
    "paraphrase": "it says the same as",
    "entailed": "it follows from",
    "selected": "it is worth its tokens",
    "shortened": "it is worth its tokens in a shorter form",
    "pinned": "it is pinned, which comes first",
    "health": "health and safety come first",
    "instruction": "standing instructions come first",
    "covered": "its place was taken by",
    "redundant": "other notes say most of it",
    "over_budget": "the budget ran out on notes that are worth more a token",
    "expired": "it is older than the policy allows, or repeats something that is",
    "excluded": "it is on an excluded topic, or goes on from what is",
    "excluded_by_model": "the model found its turn to be on an excluded topic",
    "exclusion_request": "it says what must never be stored",
    "not_english": "it is not in English, so only word lists looked for excluded topics",
    "weightless": "the policy gives its field the weight 0",
    "trivial": "it says too little to be worth its tokens",
}
NOT_EXTRACTED = {
    "system": "a system prompt is never remembered",
    "assistant": "of an assistant's turn, only what it named, recommended or did is read",
    "tool": "of a tool's result, only a few short fields are read",
    "user": "code, logs, filler, and words that are not the speaker's own are not read",
}


def explain(phrase: str, conversation: Conversation, compiled: CompiledMemory) -> str:
    """The fate of `phrase`, which may be quoted from the conversation or from the memory."""
    wanted = _plain(phrase)
    story = _Story(compiled)
    turns = [
        turn
        for turn, message in enumerate(conversation.messages)
        if wanted and wanted in _plain(message.content)
    ]
    sections = []
    for turn in turns[:_MOST_PLACES]:
        message = conversation.messages[turn]
        units = story.units_for(phrase, turn)
        lines = [line for unit in units for line in story.tell(unit)]
        erased = [line for line in story.steps(f"u{turn}") if not units]
        lines = lines or erased or [f"  not extracted: {NOT_EXTRACTED[message.role]}"]
        sections.append("\n".join([f"turn {turn} ({speaker_label(message)})", *lines]))
    if len(turns) > _MOST_PLACES:
        sections.append(f"It is in {len(turns) - _MOST_PLACES} more turns; quote more of it.")
    if not turns and wanted:
        notes = [unit for unit in compiled.ir.units if wanted in _plain(unit.text)]
        for unit in notes[:_MOST_PLACES]:
            sources = ", ".join(map(str, unit.turns))
            sections.append("\n".join([f"from turn {sources}", *story.tell(unit)]))
    return "\n\n".join(sections)


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


class _Story:
    def __init__(self, compiled: CompiledMemory) -> None:
        self._compiled = compiled
        self._raw = {unit.id: unit for unit in compiled.raw_ir.units}
        self._final = self._raw | {unit.id: unit for unit in compiled.ir.units}
        self._remarks: dict[str, list[tuple[str, Remark]]] = {}
        for step in compiled.trace:
            for remark in step.remarks:
                self._remarks.setdefault(remark.unit, []).append((step.name, remark))

    def units_for(self, phrase: str, turn: int) -> list[Unit]:
        units = [unit for unit in self._raw.values() if turn in unit.turns]
        if exact := [unit for unit in units if _plain(phrase) in _plain(unit.text)]:
            return exact
        language = self._compiled.ir.language
        found = []
        for unit in units:
            own = wording(unit.text, unit.language or language).weights.keys()
            asked = wording(phrase, unit.language or language).weights.keys()
            if 2 * len(own & asked) > min(len(own), len(asked)):
                found.append(unit)
        return found

    def tell(self, unit: Unit) -> Iterator[str]:
        yield f'  {unit.id} "{self._raw.get(unit.id, unit).text}"'
        yield from (f"  {line}" for line in self.steps(unit.id))
        merges = [each for _, each in self._remarks.get(unit.id, ()) if each.action == "merged"]
        if merges and merges[0].into:
            yield from self.tell(self._final[merges[0].into])

    def steps(self, unit: str) -> Iterator[str]:
        for step, remark in self._remarks.get(unit, ()):
            line = f"  {remark.action} by {step}: {REASONS.get(remark.reason, remark.reason)}"
            if remark.into and remark.reason != "completed_by_question":
                line += f' {remark.into} "{self._final[remark.into].text}"'
            elif remark.action == "rewritten":
                line += f', giving "{self._final[unit].text}"'
            if remark.reason in ("selected", "shortened", "over_budget", "redundant"):
                line += f" (importance {self._compiled.importance[unit]:.1f})"
            yield line
