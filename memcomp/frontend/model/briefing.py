"""What a team's policy adds to the prompts. Without one they are the fixed ones, to the letter."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from memcomp.frontend.model import prompts
from memcomp.frontend.model.labels import LABELS, Label, field_labels, kind_of
from memcomp.frontend.model.windows import one_line
from memcomp.policy import Field, Policy, Topic
from memcomp.tokens import Tokenizer


@dataclass(frozen=True)
class Briefing:
    policy: Policy | None = None
    topics: tuple[Topic, ...] | None = None  # those excluded from a window, if not the policy's

    @property
    def excluded(self) -> tuple[Topic, ...]:
        return (self.policy.exclude if self.policy else ()) if self.topics is None else self.topics

    @cached_property
    def extract(self) -> str:
        listed = self._fields(with_examples=True)
        fields = listed and prompts.FIELDS + listed
        return _joined(prompts.EXTRACT, fields, self._guidance(), self._exclusions())

    @cached_property
    def summarise(self) -> str:
        return _joined(prompts.SUMMARISE, self._guidance())

    @cached_property
    def judge(self) -> str:
        listed = self._fields(with_examples=False)
        return _joined(prompts.JUDGE, listed and prompts.FIELDS_TO_JUDGE + listed)

    @cached_property
    def labels(self) -> Mapping[str, Label]:
        return LABELS | field_labels(each.name for each in self.fields if each.is_own)

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.policy.fields if self.policy else ()

    def added_tokens(self, tokenizer: Tokenizer) -> int:
        """To the extraction prompt, which gains the most."""
        added = self.extract.removeprefix(prompts.EXTRACT)
        return tokenizer.count(added) if added else 0

    def _fields(self, with_examples: bool) -> str:
        lines = []
        for field in (each for each in self.fields if each.is_own):
            holds = "several values" if field.many else "one value at a time"
            examples = field.examples if with_examples or not field.description else ()
            said = "; ".join(f'"{one_line(each)}"' for each in examples)
            parts = (one_line(field.description).rstrip("."), said and f"as in {said}")
            lines.append(f"\n{kind_of(field.name)} ({holds}): {', '.join(filter(None, parts))}")
        return "".join(lines)

    def _exclusions(self) -> str:
        lines = []
        for topic in self.excluded:
            meaning = prompts.EXCLUDED_TOPICS.get(topic.name, one_line(topic.description))
            said = "; ".join(f'"{one_line(each)}"' for each in topic.examples)
            parts = ", ".join(filter(None, (meaning.rstrip("."), said and f"as in {said}")))
            lines.append(one_line(topic.name) + (parts and f": {parts}"))
        return "\n".join([prompts.EXCLUDED, *lines]) if lines else ""

    def _guidance(self) -> str:
        lines = self.policy.guidance.splitlines() if self.policy else []
        return "\n".join([prompts.GUIDANCE, *map(one_line, lines)]) if lines else ""


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))
