"""The optional last step: a model shortens a memory that is over the budget until it fits."""

import re
from functools import partial

from memcomp.frontend.model import wording
from memcomp.frontend.model.asking import Asker, Question
from memcomp.frontend.model.prompts import REWRITE
from memcomp.frontend.model.replies import BadReply, read_text
from memcomp.frontend.model.support import Source, drops_negation, find_fault
from memcomp.frontend.model.windows import one_line
from memcomp.invisible import visible
from memcomp.llm.chat import Reply
from memcomp.tokens import Tokenizer

# A rewrite that uses less of the budget than this has lost more than the solver would.
_LEAST_BUDGET_SHARE = 0.8
_AIM = 0.95
_LABEL = re.compile(r"([^:：]{1,60})[:：]\s*(\S.*)")


async def rewrite(asker: Asker, draft: str, budget_tokens: int, tokenizer: Tokenizer) -> str | None:
    """The shortened memory, or None if no reply both fitted and was borne out by the draft."""
    draft = "\n".join(map(one_line, draft.splitlines()))
    share = min(1.0, budget_tokens / max(1, tokenizer.count(draft)))
    expected = int(share * asker.client.profile.tokenizer.count(draft))
    read = partial(_check, draft=draft, budget_tokens=budget_tokens, tokenizer=tokenizer)
    aim, fault = _AIM, ""
    for attempt in range(asker.client.profile.options.max_attempts):
        # A model cannot count another tokenizer's tokens, but has a feel for characters.
        length = int(len(draft) * share * aim)
        task = f"End of memory. Shorten its {len(draft)} characters to {length}."
        question = Question(REWRITE, f"{draft}\n\n{task}", 64 + expected * 3 // 2, expected)
        try:
            text = await asker.ask(question, read, attempt, fault)
        except BadReply as bad:
            fault = bad.reason
            aim *= {"over_budget": 0.88, "cut_off": 0.88, "too_short": 1.1}.get(fault, 1)
        else:
            asker.counts.rewrites += text is not None
            return text
    asker.counts.rewrite_fallbacks += 1
    return None


def _check(reply: Reply, draft: str, budget_tokens: int, tokenizer: Tokenizer) -> str:
    text = visible(read_text(reply))
    tokens = tokenizer.count(text)
    if tokens > budget_tokens:
        raise BadReply("over_budget")
    if tokens < _LEAST_BUDGET_SHARE * min(budget_tokens, tokenizer.count(draft)):
        raise BadReply("too_short")
    before = _sections(draft)
    labels = " ".join(f"{heading} {speaker}" for heading, speaker in before)
    for (heading, speaker), lines in _sections(text).items():
        if (heading, speaker) not in before:
            raise BadReply("unsupported")
        if len(set(lines)) < len(lines):
            raise BadReply("loop")
        # A repeat may be merged across days, but each note needs a footing where it stands.
        here = " ; ".join(before[heading, speaker])
        anywhere = " ".join(" ".join(v) for (_, who), v in before.items() if who == speaker)
        for note in (note for line in lines for note in re.split("[;；]", line) if note.strip()):
            if fault := find_fault(note, Source(f"{anywhere} {heading}", labels)):
                raise BadReply(fault)
            if not wording.stems(note) & wording.stems(here) or drops_negation(note, here):
                raise BadReply("unsupported")
    return text


def _sections(memory: str) -> dict[tuple[str, str], list[str]]:
    """A memory's lines, by the heading above them and the speaker in front of them."""
    sections: dict[tuple[str, str], list[str]] = {}
    heading = ""
    for line in filter(None, map(str.strip, memory.splitlines())):
        if labelled := _LABEL.fullmatch(line):
            sections.setdefault((heading, labelled[1]), []).append(labelled[2])
        else:
            heading = line
            sections.setdefault((heading, ""), [])
    return sections
