import copy
import json
import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from memcomp import Offloader, restore
from tests.histories import (
    FORMS,
    assert_still_bound,
    assert_valid,
    build_log,
    exchange,
    say,
    without_thinking,
)

PICTURE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AA=="}}
LOOKALIKE = "[offloaded 0123456789abcdef: a preview]\nnothing\n[end 000000]"

texts = st.one_of(
    st.text(max_size=40),
    st.sampled_from(["", LOOKALIKE, "<|endoftext|>\r\n\ud83d", "I keep bees in Leeds. " * 30]),
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=6), inner, max_size=4)
    ),
    max_leaves=8,
)
large = st.one_of(
    st.builds(build_log, st.integers(0, 3), st.integers(1, 40)),
    st.builds(lambda text, times: text * times, texts, st.integers(1, 20)),
    json_values.map(lambda value: json.dumps([value] * 30)),
)
results = texts | large | large.map(lambda text: [{"type": "text", "text": text}, PICTURE])
offload_settings = st.fixed_dictionaries(
    {
        "mode": st.sampled_from(["auto", "compact", "compress"]),
        "max_total_tokens": st.sampled_from([0, 300]),
        "max_tool_message_tokens": st.sampled_from([1, 100]),
        "keep_recent_count": st.integers(0, 5),
        "preview_tokens": st.sampled_from([0, 10, 200]),
        "snapshot_tokens": st.sampled_from([1, 120, 3000]),
        "hard_budget_tokens": st.none() | st.integers(1, 2500),
    }
)


@st.composite
def histories(draw):
    form, history = draw(st.sampled_from(FORMS)), []
    for _ in range(draw(st.integers(0, 9))):
        role = draw(st.sampled_from(["system", "user", "assistant", "calls", "calls", "calls"]))
        if role == "calls":
            ids = draw(st.lists(st.sampled_from("abc"), min_size=1, max_size=3))
            history += exchange(form, *((i, "run", {"q": draw(texts)}, draw(results)) for i in ids))
        else:
            history.append(say(role, draw(texts)))
    return history


def systems(messages):
    return [message for message in messages if message.get("role") == "system"]


@settings(max_examples=150, deadline=None)
@given(
    histories(), st.lists(st.tuples(st.integers(1, 12), offload_settings), min_size=1, max_size=4)
)
def test_a_growing_history_stays_valid_and_restores_exactly(tokenizer, history, rounds):
    """It may be offloaded at any point, even between a call and its result."""
    live, told = [], 0
    with tempfile.TemporaryDirectory() as store:
        for more, chosen in rounds:
            while (
                history[told + more - 1 : told + more]
                and history[told + more - 1].get("type") == "reasoning"
            ):
                more += 1
            live, told = [*live, *history[told : told + more]], told + more
            offloader, given_copy = (
                Offloader(store, tokenizer=tokenizer, **chosen),
                copy.deepcopy(live),
            )
            result = offloader.offload(live)
            assert live == given_copy
            assert result.success or ("hard budget" in result.error and result.messages == live)
            assert_valid(result.messages)
            assert systems(result.messages) == systems(live)
            recent = live[len(live) - min(len(live), chosen["keep_recent_count"]) :]
            kept = result.messages[len(result.messages) - len(recent) :]
            assert list(map(without_thinking, kept)) == list(map(without_thinking, recent))
            assert_still_bound(live, result.messages)
            assert offloader.count(result.messages) == result.tokens_after <= offloader.count(live)
            if result.success and chosen["hard_budget_tokens"]:
                assert result.tokens_after <= chosen["hard_budget_tokens"]
            live = json.loads(json.dumps(result.messages))
            assert restore(live, store) == history[:told]
        assert_valid([*live, *history[told:]])
