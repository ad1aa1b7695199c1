import pytest

from memcomp import MemoryCompiler
from memcomp.options import Weights
from memcomp.render import layout_for
from memcomp.selection.importance import Importance
from memcomp.selection.prune import prune_by_importance
from memcomp.selection.whole import keep_whole
from tests.dialogues import assistant, user

DIALOGUE = [
    user("Hi! My sister Ana is a nurse. I bought a kayak. It is bright orange."),
    assistant("Nice! I recommend the Sjoa river."),
    user("I'm allergic to wasps."),
]


@pytest.mark.parametrize("style", ["notes", "subjects", "narrative", "json"])
def test_it_gives_what_the_search_gives(style, tokenizer):
    compiled = MemoryCompiler().compress(DIALOGUE)
    memory = compiled.ir
    given = (
        Importance(memory, compiled.raw_ir, Weights()),
        500,
        layout_for(style, memory),
        tokenizer,
    )
    whole, searched = keep_whole(memory, *given), prune_by_importance(memory, *given)
    assert len(whole.wordings) == 5
    assert (whole.text, whole.remarks) == (searched.text, searched.remarks)


def test_it_gives_way_when_the_text_is_a_token_too_long():
    tokens = MemoryCompiler().compress(DIALOGUE).tokens
    assert MemoryCompiler(tokens).compress(DIALOGUE).tokens == tokens
    assert 0 < MemoryCompiler(tokens - 1).compress(DIALOGUE).tokens < tokens
