import asyncio
import threading
import time
from email.utils import formatdate

import pytest

from memcomp.llm.chat import ModelFailure, Reply, Request
from memcomp.llm.options import ModelOptions
from memcomp.llm.profile import resolve_model
from memcomp.llm.server import MAX_FAULTS, ServerBackend, retry_after_s
from tests.fake_models import completion, stub_server

REQUEST = Request("rules", "data", 50, {"type": "object"})
KEY = "sk-test-0123456789abcdef"
OK = (200, completion("fine"))


def ask(server, *requests, **options):
    async def run():
        backend = ServerBackend("m", ModelOptions(base_url=server.url, **options), pause_s=0.002)
        try:
            return await asyncio.gather(*map(backend.complete, requests or [REQUEST]))
        finally:
            await backend.close()

    return asyncio.run(run())


def in_turn(*responses):
    remaining = iter(responses)
    return lambda _: next(remaining)


def test_a_request_carries_its_schema_and_the_key_of_the_environment(monkeypatch):
    monkeypatch.setenv("OTHER_KEY", KEY)
    with stub_server(lambda _: OK) as server:
        replies = ask(
            server, api_key_env="OTHER_KEY", request_args={"top_k": 5, "temperature": None}
        )
    assert replies == [Reply("fine", "stop", 11, 7)]
    assert server.keys == [f"Bearer {KEY}"]
    (body,) = server.bodies
    assert body["response_format"]["json_schema"]["schema"] == REQUEST.schema
    assert (body["max_tokens"], body["top_k"], "temperature" in body) == (50, 5, False)


def test_concurrency_is_bounded_and_used():
    lock, active, together = threading.Lock(), [0, 0], threading.Barrier(3, timeout=20)

    def respond(_):
        with lock:
            active[0] += 1
            active[1] = max(active)
        together.wait()
        with lock:
            active[0] -= 1
        return OK

    with stub_server(respond) as server:
        assert len(ask(server, *[REQUEST] * 12, concurrency=3)) == 12
    assert active[1] == 3


@pytest.mark.parametrize(
    "fault", [(500, {}), (503, b"busy"), (429, {}), (200, b"<html>"), (200, {"choices": []})]
)
def test_a_passing_fault_is_retried(fault):
    with stub_server(in_turn(fault, fault, OK)) as server:
        assert ask(server)[0].text == "fine"


def test_retry_after_is_honoured():
    with stub_server(in_turn((429, {}, {"Retry-After": "1"}), OK)) as server:
        ask(server)
    assert server.times[1] - server.times[0] >= 1


def test_retry_after_in_each_of_its_forms():
    assert retry_after_s({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert 50 < retry_after_s({"retry-after": formatdate(time.time() + 100, usegmt=True)}) <= 100
    assert retry_after_s({"retry-after": "soon"}) is None


def test_a_wait_of_hours_fails_instead_of_hanging():
    with (
        stub_server(lambda _: (429, {}, {"Retry-After": "86400"})) as server,
        pytest.raises(ModelFailure, match="429"),
    ):
        ask(server)


def test_a_server_that_never_answers_times_out():
    released = threading.Event()
    with stub_server(lambda _: released.wait(30) and OK) as server:
        with pytest.raises(ModelFailure, match=r"no reply within 0\.1 s"):
            ask(server, timeout_s=0.1)
        released.set()


def test_a_server_that_keeps_failing_is_dead():
    with stub_server(lambda _: (500, {})) as server, pytest.raises(ModelFailure, match="HTTP 500"):
        ask(server)
    assert len(server.bodies) == MAX_FAULTS


def test_a_server_that_has_gone_is_named():
    with stub_server() as server:
        pass
    with pytest.raises(ModelFailure, match=f"{server.url}.*cannot be reached"):
        ask(server)


def test_one_request_that_breaks_a_living_server_fails_alone():
    answered = threading.Event()

    def respond(body):
        if body["messages"][1]["content"] == "poison":
            answered.wait(20)
            time.sleep(0.05)
            return 500, {}
        answered.set()
        return OK

    with stub_server(respond) as server:
        replies = ask(server, Request("rules", "poison", 50), REQUEST)
    assert [reply.finish for reply in replies] == ["failed", "stop"]


@pytest.mark.parametrize("status", [400, 401, 404, 500])
def test_no_error_repeats_the_key(monkeypatch, status):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with (
        stub_server(lambda _: (status, {"error": f"bad key {KEY}"})) as server,
        pytest.raises(ModelFailure, match=str(status)) as raised,
    ):
        ask(server)
    assert KEY not in str(raised.value)
    assert raised.value.__cause__ is None


def test_an_exhausted_quota_is_not_retried():
    response = (429, {"error": {"code": "insufficient_quota"}})
    with stub_server(lambda _: response) as server, pytest.raises(ModelFailure, match="quota"):
        ask(server)
    assert len(server.bodies) == 1


@pytest.mark.parametrize(
    ("response", "finish"),
    [
        ((400, {"error": "This model's maximum context length is 4096"}), "too_long"),
        ((400, {"error": {"code": "content_filter"}}), "refused"),
        ((200, completion('{"no', "length")), "cut_off"),
        ((200, completion(None, "content_filter")), "refused"),
    ],
)
def test_what_is_wrong_with_one_request_is_its_reply(response, finish):
    with stub_server(lambda _: response) as server:
        assert ask(server)[0].finish == finish


def test_fields_that_a_server_refuses_are_adapted(caplog):
    def respond(body):
        if "max_tokens" in body:
            return 400, {"error": "Use 'max_completion_tokens' instead."}
        return (400, {"error": "Unsupported: temperature"}) if "temperature" in body else OK

    with stub_server(respond) as server:
        ask(server, REQUEST, REQUEST, concurrency=1)
    assert len(server.bodies) == 4
    assert server.bodies[-1]["max_completion_tokens"] == 50


def test_the_context_length_comes_from_the_server():
    with stub_server(models=[{"id": "alias", "max_model_len": 2048}]) as server:
        profile = resolve_model("alias", ModelOptions(base_url=server.url))
    assert (profile.context_tokens, profile.tokenizer.name) == (2048, "estimate")
