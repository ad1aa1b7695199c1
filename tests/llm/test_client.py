import asyncio
import importlib.util
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from memcomp.errors import MemcompError, UsageError
from memcomp.frontend.model import open_front_end
from memcomp.llm.chat import Reply, Request
from memcomp.llm.client import ModelClient
from memcomp.llm.options import ModelOptions
from memcomp.llm.reply_cache import ReplyCache
from memcomp.llm.vllm_engine import engine_arguments
from tests.fake_models import FakeBackend, fake_profile

REQUEST = Request("rules", "data", 9)


def ask(backend, request=REQUEST, *, dry_run=False, **options):
    with closing(ModelClient(fake_profile(**options), backend=backend, dry_run=dry_run)) as client:
        return client.run(client.ask(request))


def test_a_reply_is_cached_by_request_and_model():
    backend = FakeBackend(lambda *_: "yes")
    assert [ask(backend).cached, ask(backend).cached] == [False, True]
    assert not ask(backend, Request("rules", "data", 9, temperature=0.3)).cached
    assert not ask(backend, engine_args={"quantization": "fp8"}).cached
    assert ask(backend, engine_args={"gpu_memory_utilization": 0.5}).cached
    assert not ask(backend, cache=False).cached


def test_a_cached_reply_starts_no_engine():
    ask(FakeBackend(lambda *_: "yes"))
    assert ask(None).reply.text == "yes"


def test_a_fault_of_the_transport_is_not_cached():
    ask(FakeBackend(lambda *_: Reply("", "failed")))
    assert ask(FakeBackend(lambda *_: "yes")).reply.text == "yes"


def test_a_dry_run_asks_nothing():
    backend = FakeBackend()
    assert ask(backend, dry_run=True) is None
    assert backend.requests == []


def test_the_cache_is_private_and_a_damaged_entry_is_a_miss(tmp_path):
    backend = FakeBackend(lambda *_: "yes")
    ask(backend, cache_dir=tmp_path / "cache")
    assert (tmp_path / "cache").stat().st_mode & 0o077 == 0
    (entry,) = tmp_path.rglob("*.json")
    entry.write_text('{"text": "ye')
    assert not ask(backend, cache_dir=tmp_path / "cache").cached


def test_a_cache_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MemcompError, match="cannot be kept in"):
        ask(FakeBackend(lambda *_: "yes"), cache_dir=tmp_path / "file")


@pytest.mark.s3
def test_the_cache_on_s3(s3_folder):
    assert ReplyCache(s3_folder, "m").get(REQUEST.key) is None
    ReplyCache(s3_folder, "m").put(REQUEST.key, Reply("yes", "stop"))
    assert ReplyCache(s3_folder, "m").get(REQUEST.key) == Reply("yes", "stop")


def test_requests_of_several_threads_are_in_flight_together():
    class AnswersOnlyInThrees(FakeBackend):
        barrier = asyncio.Barrier(3)

        async def complete(self, request):
            await asyncio.wait_for(self.barrier.wait(), 30)
            return Reply(request.data, "stop")

    client = ModelClient(fake_profile(), backend=AnswersOnlyInThrees())
    with closing(client), ThreadPoolExecutor(3) as threads:
        answers = threads.map(lambda data: client.run(client.ask(Request("", data, 9))), "abc")
        assert [answer.reply.text for answer in answers] == list("abc")


def test_the_same_request_twice_at_once_is_made_once():
    backend = FakeBackend(lambda *_: "yes")

    async def twice(client):
        return await asyncio.gather(client.ask(REQUEST), client.ask(REQUEST))

    with closing(ModelClient(fake_profile(), backend=backend)) as client:
        client.run(twice(client))
    assert len(backend.requests) == 1


def test_engine_arguments_pass_through_and_win():
    profile = fake_profile(tensor_parallel=2, engine_args={"dtype": "half", "max_num_seqs": 8})
    arguments = engine_arguments(profile)
    assert arguments["enable_prefix_caching"]
    assert (arguments["tensor_parallel_size"], arguments["distributed_executor_backend"]) == (
        2,
        "mp",
    )
    assert (arguments["dtype"], arguments["max_num_seqs"]) == ("half", 8)


def test_without_vllm_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(UsageError, match=r"pip install .*\[gpu\].*--base-url"):
        open_front_end("any/model")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base_ur": "x"}, "did you mean 'base_url'"),
        ({"base_url": "localhost:8000"}, "must look like"),
        ({"base_url": "http://me:hunter2@localhost/v1"}, "no password"),
        ({"base_url": "http://localhost/v1?key=hunter2"}, "no password"),
        ({"api_key_env": "sk-hunter2"}, "name of an environment variable"),
        ({"base_url": "http://localhost", "batch_dir": "b"}, "not both"),
        ({"batch_dir": "b", "tensor_parallel": 2}, "vLLM back end"),
        ({"concurrency": 0}, "at least 1"),
        ({"window_tokens": 5}, "at least 128"),
    ],
)
def test_bad_options_are_refused_without_repeating_a_secret(options, message):
    with pytest.raises(UsageError, match=message) as raised:
        ModelOptions.coerce(options)
    assert "hunter2" not in str(raised.value)
