"""How well notes are sorted into a team's own fields without a model.

python jobs/benchmarks/fields.py [tuning | held_out] [--examples N] [--errors]

In field_chats/, each product has a policy and model-written, model-labelled chats, one a line: the
field that it should fill or `-`, then the turns of the user and the assistant, parted by ` | `.
Only the fields of `tuning` were looked at while the rules and thresholds were set.
Some kinds of error in `held_out` were mended after its first score, which docs/policy.md gives.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from memcomp import MemoryCompiler, Policy, read_policy

CHATS = Path(__file__).with_name("field_chats")


def _with_more_examples(policy: Policy, lines: list[str], count: int) -> tuple[Policy, list[str]]:
    """Moves some of each field's chats of one turn into its examples."""
    fields, moved = [], set[str]()
    for field in policy.fields:
        own = [line for line in lines if line.split(" | ")[:-1] == [field.name]]
        taken = [line for line in own if "?" not in line][:count]
        moved.update(taken)
        examples = (*field.examples, *(line.split(" | ")[1] for line in taken))
        fields.append(replace(field, examples=examples))
    return Policy(fields=tuple(fields)), [line for line in lines if line not in moved]


def _outcomes(chats: Path, more_examples: int) -> Iterator[tuple[str, set[str], str]]:
    """For each chat: the field that it should fill, those that it did, and its turns."""
    lines = chats.read_text(encoding="utf-8").splitlines()
    policy, lines = _with_more_examples(
        read_policy(chats.with_suffix(".toml")), lines, more_examples
    )
    compiler, own = MemoryCompiler(policy=policy), {field.name for field in policy.fields}
    for line in lines:
        wanted, *turns = line.split(" | ")
        roles = cycle(("user", "assistant"))
        memory = compiler.compress([{"role": next(roles), "content": each} for each in turns])
        yield wanted, {entry.field for entry in memory.profile} & own, line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", nargs="?", choices=["tuning", "held_out"], default="held_out")
    parser.add_argument("--examples", type=int, default=0, help="more for each field")
    parser.add_argument("--errors", action="store_true", help="print each chat that went wrong")
    arguments = parser.parse_args()
    due, made, right = Counter[str](), Counter[str](), Counter[str]()
    for chats in sorted((CHATS / arguments.half).glob("*.txt")):
        for wanted, filled, line in _outcomes(chats, arguments.examples):
            due[wanted] += 1
            made.update(filled)
            right.update(filled & {wanted})
            if arguments.errors and filled != {wanted} - {"-"}:
                print(f"got {', '.join(sorted(filled)) or 'nothing'}: {line}")
    print(f"{due.total()} chats, of which {due.pop('-')} should fill no field")
    for name in sorted(due):
        print(f"{name}: {right[name]} of {due[name]} found, {made[name] - right[name]} false")
    print(f"precision {right.total()} of {made.total()}, recall {right.total()} of {due.total()}")


if __name__ == "__main__":
    main()
