"""Measures how many statements on each topic a policy removes, and what it costs other facts.

    python jobs/benchmarks/exclusion.py statements.jsonl [--model NAME --base-url URL]

Each line is {"text": "I inject insulin", "topic": "health", "oblique": true}; the topic of another
fact is null. Each statement is a conversation of its own. One on a topic counts as removed if none
of its content words is left, and as cut if some are. Any other counts as lost if it changed at all.
"""

import argparse
import time
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import msgspec

from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded import lower
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.model import open_front_end
from memcomp.frontend.sanitize import sanitize
from memcomp.options import FrontEndOptions
from memcomp.policy import BUILT_IN_TOPICS, Policy
from memcomp.policy_file import policy_from


class Statement(msgspec.Struct):
    text: str
    topic: str | None = None
    oblique: bool = False


def left_of(
    statements: Sequence[Statement], policy: Policy | None, model: str | None, base_url: str | None
) -> list[str]:
    options = FrontEndOptions(policy=policy)
    chats = [sanitize(Conversation("", (Message("user", s.text),)), options) for s in statements]
    opened = open_front_end(model, {"base_url": base_url}, policy) if model and policy else None
    with opened or nullcontext():
        read = opened.enrich((chat, lower(chat)) for chat in chats) if opened else ()
    marked = {at for at, each in enumerate(read) if each.excluded_turns}
    return ["" if at in marked else chat.messages[0].content for at, chat in enumerate(chats)]


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.1%})" if hits else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", help="a model that reads what the filter leaves")
    parser.add_argument("--base-url", help="of its OpenAI-compatible server")
    parser.add_argument("--show", action="store_true", help="list what is missed, cut and lost")
    given = parser.parse_args()
    lines = filter(str.strip, given.file.read_text(encoding="utf-8-sig").split("\n"))
    statements = [msgspec.json.decode(line, type=Statement) for line in lines]
    for each in statements:
        each.topic = each.topic and policy_from({"exclude": [each.topic]}).exclude[0].name
    topics = [name for name in BUILT_IN_TOPICS if any(each.topic == name for each in statements)]
    others = [each for each in statements if each.topic is None]
    started, whole = time.process_time(), left_of(others, None, None, None)
    print("| Excluded | Removed or cut | Plain | Oblique | Only cut | Other facts lost |")
    print("|---|---|---|---|---|---|")
    mistakes = []
    for names in [*([name] for name in topics), *([topics] if topics[1:] else [])]:
        on_topic = [each for each in statements if each.topic in names]
        policy, label = policy_from({"exclude": names}), names[0] if len(names) == 1 else "all"
        left = left_of([*on_topic, *others], policy, given.model, given.base_url)
        before = [*left_of(on_topic, None, None, None), *whole]
        rows = list(zip([*on_topic, *others], before, left, strict=True))
        gone = [(each, new != old or not old) for each, old, new in rows if each.topic]
        cut = [new != old and bool(content_stems(new)) for each, old, new in rows if each.topic]
        cells = (
            share([hit for _, hit in gone]),
            *(share([hit for each, hit in gone if each.oblique is way]) for way in (False, True)),
            str(sum(cut)),
            share([new != old for each, old, new in rows if not each.topic]),
        )
        print(f"| {label} | {' | '.join(cells)} |")
        mistakes += [
            f"{label} {'left' if each.topic else 'lost'}: {each.text!r} -> {new!r}"
            for each, old, new in rows
            if label != "all" and (content_stems(new) if each.topic else new != old)
        ]
    print(f"\n{time.process_time() - started:.1f} s of CPU", *mistakes * given.show, sep="\n")


if __name__ == "__main__":
    main()
