import asyncio
from types import SimpleNamespace

import pytest

from memcomp.llm import vllm_engine
from memcomp.llm.chat import Reply, Request
from memcomp.llm.thoughts import without_thoughts
from tests.fake_models import fake_profile


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>Porto? No.</think>\n\nLisbon", "Lisbon"),
        ("Porto? No.\n</think>\n\nLisbon", "Lisbon"),
        ("<think>Porto?</think><think>No.</think>Lisbon", "Lisbon"),
        ("Lisbon<think>or Porto?</think>", "Lisbon"),
        ("<think>Porto? Let me", ""),
        ("<think>a <reasoning>b</reasoning> Porto", ""),
        ("<thought>Porto?</thought>Lisbon", "Lisbon"),
        ("[THINK]Porto?[/THINK]Lisbon", "Lisbon"),
        ("analysisPorto? No.assistantfinalLisbon", "Lisbon"),
        ("<|channel|>analysis<|message|>Porto?<|end|><|channel|>final<|message|>Lisbon", "Lisbon"),
        ('{"correct": true}?</think>{"correct": false}', '{"correct": false}'),
        ('hm</think>{"text": "asked about </think>"}', '{"text": "asked about </think>"}'),
    ],
)
def test_only_the_answer_is_left(text, answer):
    assert without_thoughts(Reply(text, "stop")) == Reply(answer, "stop", thought=True)


@pytest.mark.parametrize(
    "text", [" I think so. ", '{"text": "asked about </think>"}', "She asked what </think> means."]
)
def test_an_answer_without_thoughts_stays_as_it_is(text):
    reply = Reply(text, "stop")
    assert without_thoughts(reply, source="What does </think> mean?") == reply


def test_an_empty_thought_is_no_sign_of_a_model_that_thinks():
    assert without_thoughts(Reply("<think>\n\n</think>\n\nYes", "stop")) == Reply("Yes", "stop")


class Engine:
    """Its tokens are characters, and it thinks for 600 of them unless the thought is closed."""

    model_config = SimpleNamespace(max_model_len=2048, dtype=None)

    def __init__(self, template_ending):
        self.ending, self.limits = template_ending, []

    def get_tokenizer(self):
        return SimpleNamespace(
            apply_chat_template=lambda *_, **__: f"Assistant: {self.ending}",
            encode=lambda text, **_: list(text),
        )

    async def generate(self, prompt, request, _):
        self.limits.append(request.max_tokens)
        given = "".join(prompt["prompt_token_ids"])
        whole = ("" if self.ending else "<think>") + "hm " * 200 + "</think>Lisbon"
        whole = "{}" if "</think>" in given else whole
        text = whole[: request.max_tokens]
        finish = "stop" if text == whole else "length"
        yield SimpleNamespace(
            outputs=[SimpleNamespace(text=text, finish_reason=finish, token_ids=text)]
        )

    def shutdown(self):
        pass


@pytest.mark.parametrize(
    ("ending", "schema", "answer", "calls"),
    [("", None, "Lisbon", 2), ("<think>\n", None, "Lisbon", 1), ("<think>\n", {"a": 1}, "{}", 1)],
)
def test_a_thinking_model_in_vllm_gets_to_answer(monkeypatch, ending, schema, answer, calls):
    engine = Engine(ending)
    monkeypatch.setattr(vllm_engine, "require_vllm", lambda: None)
    monkeypatch.setattr(vllm_engine, "prepare_environment", lambda: None)
    monkeypatch.setattr(vllm_engine, "_start_engine", lambda _: engine)
    monkeypatch.setattr(vllm_engine, "sampling_parameters", lambda request: request)
    backend = vllm_engine.VllmBackend(fake_profile())
    reply = asyncio.run(backend.complete(Request("rules", "Where?", 32, schema)))
    assert (reply.text, reply.finish, len(engine.limits)) == (answer, "stop", calls)
    assert max(engine.limits) + reply.prompt_tokens <= 2048
