"""A server that cuts long prompts and says nothing, as Ollama's runners do."""

from types import SimpleNamespace

import pytest

from memcomp import MemoryCompiler
from memcomp.frontend.model import prompts
from memcomp.llm.chat import ModelFailure
from memcomp.llm.options import ModelOptions
from memcomp.llm.profile import TokenEstimate, resolve_model
from memcomp.recall.answering import answer
from tests.fake_models import DEEDS, completion, diligent, stub_server

FILLER = "It was a long day, and the weather kept changing from one hour to the next. " * 12
CHAT = [{"role": "user", "name": "Ada", "content": f"I {deed}. {FILLER}"} for deed in DEEDS]


def cutting(context, kept, *, density=1.0, cached=0):
    """A prompt beyond `context` loses its start, down to `kept`. Its count omits `cached`."""

    def respond(body):
        instructions, data = (message["content"] for message in body["messages"])
        tokens = int(TokenEstimate().count(f"{instructions} {data}") * density)
        if tokens > context:
            tokens, data = kept, data[-len(data) * kept // tokens :]
        text = diligent(instructions, data) if instructions == prompts.EXTRACT else "Lisbon [1]"
        return 200, completion(text) | {"usage": {"prompt_tokens": tokens - cached}}

    return respond


def counts_with(server):
    options = {"base_url": server.url, "summaries": False, "cache": False}
    with MemoryCompiler(model_name="m", model_options=options) as compiler:
        return compiler.compress(CHAT).model_counts


@pytest.mark.parametrize(
    "respond",
    [
        cutting(2048, 2048),
        cutting(3000, 1502),
        cutting(2048, 2048, cached=450),
        cutting(4096, 4095, density=1.3),
    ],
    ids=["to the context", "to half", "less its cache", "with more tokens than we count"],
)
def test_a_window_that_was_cut_is_split_and_loses_nothing(respond):
    with stub_server(respond) as server:
        counts = counts_with(server)
    assert (counts["notes"], counts["fallbacks"], counts["faults_too_long"]) == (len(DEEDS), 0, 1)


@pytest.mark.parametrize("habit", [{"density": 0.6}, {"cached": 1500}, {"cached": 3000}, {}])
def test_a_low_count_of_a_whole_prompt_costs_no_reply(habit):
    with stub_server(cutting(10**6, 0, **habit)) as server:
        counts = counts_with(server)
    assert (counts["notes"], counts["calls"]) == (len(DEEDS), 1)
    assert len(server.bodies) <= 3


def test_no_question_is_answered_from_a_part_of_its_notes():
    recalled = SimpleNamespace(notes=[SimpleNamespace(said=None, speaker="Ada", text=FILLER)] * 16)
    with stub_server(cutting(2048, 2048)) as server, pytest.raises(ModelFailure, match="not fit"):
        answer("Where?", recalled, "m", ModelOptions(base_url=server.url))


def ollama(server, loaded, shown):
    running = []
    server.routes = {
        "/api/ps": lambda _: {"models": running},
        "/api/show": lambda _: shown,
        "/api/generate": lambda body: running.append({"name": f"{body['model']}:latest", **loaded}),
    }
    return running


@pytest.mark.parametrize(
    ("loaded", "shown", "context"),
    [
        ({"context_length": 4096}, {"model_info": {"llama.context_length": 131072}}, 4096),
        ({"context_length": 12288}, {}, 12288),
        ({}, {"parameters": 'stop    "<|eot_id|>"\nnum_ctx    6000'}, 6000),
        ({}, {}, 4096),
        ({}, {"remote_host": "https://example.com"}, 8192),
    ],
)
def test_ollama_is_asked_for_the_context_that_it_really_gives(loaded, shown, context):
    with stub_server() as server:
        ollama(server, loaded, shown)
        assert resolve_model("llama", ModelOptions(base_url=server.url)).context_tokens == context
    assert server.bodies == []


def test_a_dry_run_loads_no_model_in_ollama():
    with stub_server() as server:
        running = ollama(server, {"context_length": 12288}, {})
        resolve_model("llama", ModelOptions(base_url=server.url), offline_ok=True)
    assert running == []
