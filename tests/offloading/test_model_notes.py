import pytest

from memcomp import Offloader, offload, restore
from memcomp.offloading.model_notes import MERGE, NOTE
from tests.fake_models import complete, completion, stub_server
from tests.histories import agent_run, exchange, say


def settings(server, tokenizer, **more):
    options = {"base_url": server.url, "tokenizer": tokenizer.name}
    return {
        "mode": "compress",
        "keep_recent_count": 2,
        "model": "m",
        "model_options": options,
        **more,
    }


def answering(answer):
    return stub_server(lambda body: (200, complete(body, answer)))


def test_the_model_sees_no_secret_and_a_note_with_an_invented_path_is_dropped(tmp_path, tokenizer):
    history = agent_run("anthropic")
    history[2:2] = [say("assistant", "The password is hunter2-Xq9.")]
    notes = "- /srv/app/conf/site1.yaml cannot be opened\n- /etc/invented.yaml is the fix"
    with answering(lambda *_: notes) as server:
        result = offload(history, tmp_path, **settings(server, tokenizer))
    snapshot = result.messages[1]["content"]
    assert "## Key knowledge\n- /srv/app/conf/site1.yaml cannot be opened\n##" in snapshot
    assert "invented" not in snapshot
    assert "user: Fix the build of ticket OPS-4821.\\nassistant: The password is" in str(
        server.bodies
    )
    assert "hunter2" not in str(server.bodies)
    assert restore(result.messages, tmp_path) == history


def test_a_long_history_is_read_in_groups_once_and_the_notes_are_merged(tmp_path, tokenizer):
    def answer(instructions, data):
        wordy = (f"- finding {len(data) % 997} {at}: the tree has many parts" for at in range(9))
        return "\n".join(wordy) if instructions == NOTE else "- every target lacks its file"

    with answering(answer) as server:
        chosen = settings(
            server, tokenizer, group_tokens=600, snapshot_tokens=600, max_total_tokens=0
        )
        with Offloader(tmp_path, **chosen) as offloader:
            first = offloader.offload(agent_run("openai", steps=40, lines=20))
            asked = [body["messages"] for body in server.bodies]
            server.bodies.clear()
            more = exchange("openai", ("z", "shell", {}, "done " * 300))
            second = offloader.offload([*first.messages, *more])
    groups = [data["content"] for system, data in asked if system["content"] == NOTE]
    assert len(groups) > 5
    assert max(map(tokenizer.count, groups)) < 620
    assert asked[-1][0]["content"] == MERGE
    assert second.steps == ("compress",)
    assert "- every target lacks its file" in second.messages[1]["content"]
    assert 1 <= sum(body["messages"][0]["content"] == NOTE for body in server.bodies) <= 2


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        (
            (200, completion("- it went on and", "length")),
            "no usable notes in 3 attempts (cut_off)",
        ),
        ((200, completion("")), "no usable notes in 3 attempts"),
        ((401, {"error": {"message": "no"}}), "OPENAI_API_KEY"),
    ],
)
def test_a_failing_model_leaves_the_history_as_it_was(tmp_path, tokenizer, reply, text):
    history = agent_run("openai")
    with stub_server(lambda body: reply) as server:
        result = offload(history, tmp_path, **settings(server, tokenizer))
    assert (result.success, result.messages) == (False, history)
    assert text in result.error


def test_a_group_beyond_the_context_is_read_in_halves_and_thoughts_are_no_notes(
    tmp_path, tokenizer
):
    def respond(body):
        if body["messages"][1]["content"].count("\n") > 6:
            return 400, {"error": "the request exceeds the context size"}
        return 200, completion("- musing\n</think>\n- the build is broken", "eos")

    with stub_server(respond) as server:
        result = offload(agent_run("openai"), tmp_path, **settings(server, tokenizer))
    assert len(server.bodies) > 2
    assert "## Key knowledge\n- the build is broken\n##" in result.messages[1]["content"]
