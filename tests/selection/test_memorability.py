import numpy as np
import pytest

from memcomp import MemoryCompiler
from memcomp.selection.memorability import network, word_chances
from tests.dialogues import assistant, user

CHAT = [
    user("Hi Bo! Life throws us curveballs, and I'm riding the rollercoaster.", name="Ada"),
    user("Ha. My coffee is basically my personality now. What's new?", name="Bo"),
    user("I started teaching night classes at the prison.", name="Ada"),
    user("Wow, teaching at the prison!", name="Bo"),
]


def chances_of(dialogue):
    compiled = MemoryCompiler().compress(dialogue)
    by_unit = word_chances(compiled.ir, compiled.raw_ir)
    return {unit.text: by_unit.get(unit.id) for unit in compiled.ir.units}


def test_news_is_likelier_to_be_asked_about_than_its_echo_or_a_figure_of_speech():
    chances = chances_of(CHAT)
    news = chances["started teaching night classes at prison"]
    assert news["prison"] > 2 * chances["teaching at prison"]["prison"]
    assert news["prison"] > 2 * chances["riding rollercoaster"]["rollercoaster"]


@pytest.mark.parametrize(
    "dialogue",
    [
        [user("I teach at the prison."), assistant("That sounds rewarding.")],
        [user("Trabajo en una prisión y vivo en Madrid con mi hermana.", name="Ada")],
    ],
)
def test_only_what_it_was_trained_on_is_scored(dialogue):
    chances = chances_of(dialogue)
    assert chances
    assert not any(chances.values())


@pytest.mark.parametrize(
    "said", ["Kayak", "I zorbed in Qxtl with \ud83d Xyzzyq.", "I own " + "red kayak " * 500]
)
def test_any_note_gets_chances(said):
    scored = [each for each in chances_of([user(f"{said} 7", name="Ada")]).values() if each]
    assert scored
    assert all(0 <= chance <= 1 for each in scored for chance in each.values())


def test_its_weight_turns_it_off():
    def worths(**weights):
        return MemoryCompiler(12, weights=weights).compress(CHAT).importance

    by_formula = MemoryCompiler().compress(CHAT).importance  # all fits, so nothing is scored
    assert worths(memorability=0) == by_formula != worths(memorability=1)


@pytest.mark.parametrize("count", [1, 47, 48, 49, 200])
def test_a_product_in_blocks_is_the_plain_product(count):
    random = np.random.default_rng(count)
    rows, matrix = random.normal(size=(count, 7)), random.normal(size=(7, 3))
    np.testing.assert_allclose(network._product(rows, matrix), rows @ matrix)
