"""Providers' habits, each met as a server and, where it has them, through batch files."""

import json
from contextlib import closing

import pytest

from memcomp.frontend.model.replies import notes_schema
from memcomp.llm.batch_files import BatchFiles
from memcomp.llm.chat import ModelFailure, Request
from memcomp.llm.client import ModelClient
from memcomp.llm.completions import read_completion
from memcomp.llm.options import ModelOptions
from memcomp.llm.profile import resolve_model
from tests.fake_models import completion, stub_server

FIRST, SECOND = (Request("rules", data, 32) for data in ("Where?", "And now?"))
NOTES = Request("rules", "log", 32, notes_schema(64))


def through_server(respond, requests, _):
    with stub_server(respond) as server:
        options = ModelOptions(base_url=server.url, cache=False)
        with closing(ModelClient(resolve_model("m", options))) as client:
            return [client.run(client.ask(each)).reply for each in requests], server.bodies


def through_batch(respond, requests, folder):
    profile, replies, bodies = resolve_model("m", ModelOptions(batch_dir=folder)), [], []
    while len(replies) < len(requests):
        with closing(ModelClient(profile)) as client:  # each round is a new run
            answer = client.run(client.ask(requests[len(replies)]))
        if answer:
            replies.append(answer.reply)
            continue
        BatchFiles(profile).submit([requests[len(replies)]])
        line = json.loads((folder / f"requests-{len(bodies) + 1}.jsonl").read_text())
        bodies.append(line["body"])
        response = dict(zip(("status_code", "body"), respond(line["body"]), strict=True))
        result = {"custom_id": line["custom_id"], "response": response}
        (folder / f"results-{len(bodies)}.jsonl").write_text(json.dumps(result))
    return replies, bodies


@pytest.fixture(params=[through_server, through_batch])
def ask(request, tmp_path):
    return lambda respond, *requests: request.param(respond, requests, tmp_path)


def limit_of(body):
    return body.get("max_completion_tokens") or body["max_tokens"]


def with_message(finish, usage=None, **message):
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


COUNTED = {"completion_tokens_details": {"reasoning_tokens": 30}}
IN_TOTAL = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 41}
THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "Porto?"}]}
# What each gives when it is cut short, and when it has room.
THINKERS = {
    "tags": (completion("<think>Porto?", "length"), completion("<think>Porto?</think>Lisbon")),
    "opened by the prompt": (completion("Porto?", "length"), completion("Porto?</think>Lisbon")),
    "a field": (
        with_message("length", content=None, reasoning_content="Porto?"),
        with_message("stop", content="Lisbon", reasoning="Porto?"),
    ),
    "counted": (
        with_message("length", COUNTED, content=""),
        with_message("stop", COUNTED, content="Lisbon"),
    ),
    "only in the total": (
        with_message("length", IN_TOTAL, content="Lis"),
        with_message("stop", IN_TOTAL, content="Lisbon"),
    ),
    "parts": (
        with_message("length", content=[THINKING]),
        with_message("stop", content=[THINKING, {"type": "text", "text": "Lisbon"}]),
    ),
}


def thinker(kind, needed=2000):
    return lambda body: (200, THINKERS[kind][limit_of(body) > needed])


@pytest.mark.parametrize("kind", THINKERS)
def test_a_model_that_thinks_gets_room_and_only_its_answer_is_read(ask, kind):
    replies, bodies = ask(thinker(kind), FIRST, SECOND)
    assert [(reply.text, reply.finish) for reply in replies] == [("Lisbon", "stop")] * 2
    assert len(bodies) == 3  # the second request has room from the start


def test_long_thoughts_get_more_room(ask):
    assert ask(thinker("tags", needed=10_000), FIRST)[0][0].text == "Lisbon"


@pytest.mark.parametrize("kind", ["tags", "opened by the prompt"])
def test_thoughts_that_never_end_are_no_answer(ask, kind):
    (reply,), bodies = ask(thinker(kind, needed=10**6), FIRST)
    assert (reply.text, reply.finish) == ("", "cut_off")
    assert len(bodies) <= 3


def test_a_model_that_does_not_think_keeps_its_limit(ask):
    def respond(body):
        is_first = body["messages"][1]["content"] == FIRST.data
        return 200, completion("Lisbon") if is_first else completion("Well, well", "length")

    replies, bodies = ask(respond, FIRST, SECOND)
    assert (replies[1].text, list(map(limit_of, bodies))) == ("Well, well", [32, 32])


@pytest.mark.parametrize("said", ["maximum context length is 3000", "max_tokens is too large"])
def test_room_that_a_provider_refuses_is_reduced(ask, said):
    def respond(body):
        return (400, {"error": said}) if limit_of(body) > 3000 else thinker("tags")(body)

    assert ask(respond, FIRST)[0][0].text == "Lisbon"


def test_openais_reasoning_models_need_no_flag(ask):
    def respond(body):
        if "max_tokens" in body:
            return 400, {"error": "Unsupported parameter: use 'max_completion_tokens' instead."}
        if "temperature" in body:
            return 400, {"error": "Unsupported value: 'temperature' does not support 0."}
        return thinker("counted")(body)

    replies, bodies = ask(respond, FIRST, SECOND)
    assert ([reply.text for reply in replies], len(bodies)) == (["Lisbon"] * 2, 5)


@pytest.mark.parametrize(
    "said",
    [
        "The specified schema produces a constraint that has too many states for serving.",
        "Request contains an invalid argument.",
    ],
)
@pytest.mark.parametrize(("refused", "keeps_schema"), [("maxItems", True), ("properties", False)])
def test_a_refused_schema_loses_its_bounds_and_only_then_goes(ask, said, refused, keeps_schema):
    def respond(body):
        refusal = [{"error": {"code": 400, "message": said, "status": "INVALID_ARGUMENT"}}]
        return (400, refusal) if refused in json.dumps(body) else (200, completion("{}"))

    (reply,), bodies = ask(respond, NOTES)
    assert (reply.text, "response_format" in bodies[-1]) == ("{}", keeps_schema)


def test_a_refusal_that_no_wording_mends_ends_the_job():
    with pytest.raises(ModelFailure, match="invalid argument"):
        through_server(lambda _: (400, {"error": "invalid argument"}), [NOTES], None)


@pytest.mark.parametrize(
    ("finish", "reasons"),
    [
        ("stop", "eos eos_token STOP stop_sequence end_turn COMPLETE FINISH_REASON_STOP"),
        ("cut_off", "length MAX_TOKENS model_length max_output_tokens incomplete"),
        ("refused", "content_filter SAFETY RECITATION refusal"),
        ("failed", "error abort tool_calls insufficient_system_resource"),
    ],
)
def test_each_providers_word_for_an_ending(finish, reasons):
    assert {read_completion(completion("x", each)).finish for each in reasons.split()} == {finish}


def test_a_choice_without_a_message_is_an_empty_reply():
    reply = read_completion({"choices": [{"finish_reason": "length"}]})
    assert (reply.text, reply.finish) == ("", "cut_off")
