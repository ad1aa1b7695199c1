"""Vector resume, and the death of an engine, on one real engine in this process."""

import psutil
import pytest
from msgspec.structs import replace

from memcomp.errors import InputError
from memcomp.llm.chat import ModelFailure
from memcomp.llm.vector_file import VectorMemory, read_vectors, write_vectors
from memcomp.llm.vector_resume import VectorChat, export_vectors

pytestmark = [pytest.mark.vllm, pytest.mark.timeout(900)]

MEMORY = "8 May 2023\nAda: moved to Lisbon; sister Ana is a nurse; has a greyhound called Pixel"
CHAT = [{"role": "user", "content": "Which city did Ada move to?"}]


@pytest.fixture(scope="module")
def chat(model):
    with VectorChat(model, {"context_tokens": 1024}) as chat:
        yield chat


@pytest.fixture
def path(tmp_path, model):
    export_vectors(MEMORY, model, tmp_path / "ada.vec")
    return tmp_path / "ada.vec"


def test_unpooled_vectors_give_the_reply_of_the_text(chat, path, model, capfd):
    from_vectors = chat.reply(path, CHAT, max_tokens=16)
    assert capfd.readouterr().out == ""
    assert from_vectors.source == "vectors"
    assert from_vectors.text == chat.reply_from_text(MEMORY, CHAT, max_tokens=16).text
    export_vectors(MEMORY.replace("Lisbon", "Paris"), model, path)
    assert chat.reply(path, CHAT, max_tokens=16).text != from_vectors.text


def test_pooled_vectors_are_fewer_and_still_load(chat, path, model):
    rows, size = read_vectors(path).header.rows, path.stat().st_size
    assert export_vectors(MEMORY, model, path, pool=4) < size / 2
    assert read_vectors(path).header.rows == -(-rows // 4)
    assert chat.reply(path, CHAT, max_tokens=4).source == "vectors"


def test_vectors_that_do_not_load_give_way_to_the_text(chat, path):
    expected = chat.reply_from_text(MEMORY, CHAT, max_tokens=8)
    memory = read_vectors(path)
    write_vectors(path, VectorMemory(replace(memory.header, embeddings="other"), memory.vectors))
    assert chat.reply(path, CHAT, max_tokens=8) == expected
    path.write_bytes(path.read_bytes()[:-50])
    assert chat.reply(path, CHAT, max_tokens=8) == expected
    path.unlink()
    assert chat.reply(path, CHAT, text=MEMORY, max_tokens=8) == expected
    with pytest.raises(InputError, match="cannot be read"):
        chat.reply(path, CHAT)


def test_the_engine_stays_on_loopback_and_sends_no_statistics(chat):
    from vllm.usage.usage_lib import is_usage_stats_enabled

    chat.reply_from_text(MEMORY, CHAT, max_tokens=1)
    engine = psutil.Process().children(recursive=True)
    sockets = [each for process in engine for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    assert not is_usage_stats_enabled()


def test_a_dead_engine_is_an_error(chat):
    """This ends the module's engine, so it comes last."""
    chat.reply_from_text(MEMORY, CHAT, max_tokens=1)
    for process in psutil.Process().children(recursive=True):
        if "VLLM" in process.name():
            process.kill()
    with pytest.raises(ModelFailure, match="failed"):
        chat.reply_from_text(MEMORY, CHAT)
