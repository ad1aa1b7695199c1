"""Each file under cases/PASS/ is an IR, then what the pass makes of it and its remarks.

A file without `--- after` must come through unchanged. The two speakers are implied.
"""

from pathlib import Path

import pytest

from memcomp.ir.text import parse_memory, print_memory
from memcomp.ir.verify import verify
from memcomp.passes.manager import PASSES

CASES = sorted((Path(__file__).parent / "cases").glob("*/*.ir"))
SPEAKERS = 'entity user user "User" @0\nentity assistant assistant "Assistant" @1\n'


def read_ir(text):
    return parse_memory(text if "entity user user" in text else SPEAKERS + text)


@pytest.mark.parametrize("case", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_pass(case):
    before, _, expected = case.read_text(encoding="utf-8").partition("--- after\n")
    after, _, remarks = expected.partition("--- remarks\n")
    run = PASSES[case.parent.name]

    result, made = run(read_ir(before))

    verify(result, after=case.parent.name)
    assert print_memory(result) == print_memory(read_ir(after or before))
    assert [str(remark) for remark in made] == remarks.splitlines()
    assert run(result) == (result, [])


@pytest.mark.parametrize("name", PASSES)
def test_every_pass_has_a_case_that_it_changes_and_one_that_it_must_not(name):
    texts = [case.read_text(encoding="utf-8") for case in CASES if case.parent.name == name]
    assert any("--- after" in text for text in texts)
    assert name == "resolve_entities" or any("--- after" not in text for text in texts)
