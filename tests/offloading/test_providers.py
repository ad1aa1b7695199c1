"""Histories with every kind of item that ties messages together, judged by the SDKs' own types."""

import json
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pytest
from anthropic.types.beta import BetaMessageParam
from openai.types.responses import ResponseInputItemParam
from pydantic import TypeAdapter

from memcomp import Offloader, OffloadTools, restore
from tests.histories import assert_still_bound, build_log, say

RELEASED = Path(__file__).parents[1] / "released" / "offload"
LOG = build_log(1, 40)
THOUGHT = {"type": "thinking", "thinking": "A private thought.", "signature": "c2ln"}
HIDDEN = {"type": "redacted_thinking", "data": "AA=="}
BY_CODE = {"caller": {"type": "code_execution_20250825", "tool_id": "code"}}
BY_PROGRAM = {"caller": {"type": "program", "caller_id": "program"}}


def part(kind, **fields):
    return {"type": kind, **fields}


def use(name, kind="tool_use", tool="run", **more):
    return part(kind, id=name, name=tool, input={}, **more)


def result(name, content=LOG, **more):
    return say("user", [part("tool_result", tool_use_id=name, content=content, **more)])


def reply(*blocks):
    return say("assistant", list(blocks))


def anthropic_history():
    source = {"type": "text", "media_type": "text/plain", "data": LOG}
    cited = {"cited_text": "step", "document_index": 0, "document_title": None}
    citation = part("char_location", start_char_index=0, end_char_index=4, **cited)
    ran = part("code_execution_result", content=[], return_code=0, stderr="", stdout="ok")
    return [
        say("user", "Fix the build."),
        reply(THOUGHT, use("read")),
        result("read", [part("document", source=source)]),
        reply(THOUGHT, use("search", "server_tool_use", "web_search"), use("a")),
        result("a"),
        reply(part("web_search_tool_result", tool_use_id="search", content=[]), HIDDEN, use("b")),
        result("b", [part("text", text=LOG), part("browser_state", tabs=[])]),
        reply(use("code", "server_tool_use", "code_execution"), use("c", **BY_CODE)),
        result("c"),
        reply(use("d", **BY_CODE)),
        result("d"),
        reply(part("code_execution_tool_result", tool_use_id="code", content=ran), use("slow")),
        result("slow", status="running"),
        reply(THOUGHT),
        say("user", "Any news?"),
        reply(use("mcp", "mcp_tool_use", server_name="docs")),
        reply(part("mcp_tool_result", tool_use_id="mcp", content="Found.")),
        result("slow", status="completed"),
        reply(use("find")),
        result("find", [part("tool_reference", tool_name=f"tool_{n}") for n in range(30)]),
        reply(part("text", text="It is fixed.", citations=[citation])),
        say("user", "Thanks."),
    ]


def responses_history():
    done = {"status": "completed"}
    ended = [{"stdout": LOG, "stderr": "", "outcome": part("exit", exit_code=n)} for n in (0, 2)]
    mcp = {"name": "run", "arguments": "{}", "server_label": "docs"}
    tool = part("function", name="run", description=LOG, parameters={}, strict=True)
    said = part("message", id="m", role="assistant", **done)
    local = part("exec", command=["ls"], env={})
    return [
        say("user", "Fix the build."),
        part("configuration_update", reasoning={"effort": "low"}),
        part("reasoning", id="r1", summary=[]),
        part("shell_call", call_id="shell", action={"commands": ["make", "make test"]}),
        part("shell_call_output", call_id="shell", output=ended),
        part("function_call", call_id="slow", name="run", arguments="{}", **{"async": True}),
        say("user", "Any news?"),
        part("local_shell_call", id="l", call_id="local", action=local, **done),
        part("local_shell_call_output", id="local", output=LOG),
        part("function_call_output", call_id="slow", output=[part("input_text", text=LOG)]),
        part("tool_search_call", call_id="find", arguments={}, execution="client"),
        part("tool_search_output", call_id="find", tools=[tool], execution="client"),
        part("program", id="p", call_id="program", code="run()", fingerprint="f"),
        part("function_call", call_id="inner", name="run", arguments="{}", **BY_PROGRAM),
        part("function_call_output", call_id="inner", output=LOG, **BY_PROGRAM),
        part("program_output", id="o", call_id="program", result=LOG, **done),
        say("user", "Go on."),
        part("mcp_approval_request", id="ask", **mcp),
        part("mcp_approval_response", approval_request_id="ask", approve=True),
        part("mcp_call", id="mcp", approval_request_id="ask", output=LOG, **mcp),
        say("user", "And the docs?"),
        part("reasoning", id="r2", summary=[]),
        part("web_search_call", id="w", action=part("search", query="make"), **done),
        said | {"content": [part("output_text", text="It is fixed.", annotations=[])]},
        say("user", "Thanks."),
    ]


APIS = {
    "anthropic": (anthropic_history, BetaMessageParam),
    "responses": (responses_history, ResponseInputItemParam),
}


@cache
def adapter(api):
    return TypeAdapter(APIS[api][1])


def drain(value):
    """Pydantic checks an Iterable only as it is read."""
    if isinstance(value, dict | list | Iterator):
        for each in value.values() if isinstance(value, dict) else value:
            drain(each)


def assert_accepted(api, messages):
    known = set()
    for message in messages:
        drain(adapter(api).validate_python(message))
        content = message.get("content")
        assert content != []
        for each in [message, *(content if isinstance(content, list) else ())]:
            kind, caller = each.get("type", ""), each.get("caller", {})
            needed = [each.get("tool_use_id"), each.get("approval_request_id")]
            needed += [caller.get("tool_id"), caller.get("caller_id")]
            needed += [each.get("call_id") or each["id"]] if kind.endswith("_output") else []
            needed += ["r2"] if each.get("id") in ("w", "m") else []
            assert known >= set(filter(None, needed))
            known |= {each.get("id"), each.get("call_id")}
            if kind == "shell_call_output":
                assert [one["outcome"]["exit_code"] for one in each["output"]] == [0, 2]
            if each.get("tool_use_id") in ("b", "find"):
                assert each["content"][-1]["type"] in ("browser_state", "tool_reference")
    text = json.dumps(messages)
    assert "document_index" not in text or '"document"' in text


def offloader(folder, tokenizer, mode, keep):
    sizes = {"max_total_tokens": 0, "max_tool_message_tokens": 150, "snapshot_tokens": 100}
    return Offloader(folder, tokenizer=tokenizer, mode=mode, keep_recent_count=keep, **sizes)


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("mode", ["compact", "compress", "auto"])
def test_wherever_the_cut_falls(api, mode, tmp_path, tokenizer):
    history, changed = APIS[api][0](), 0
    assert_accepted(api, history)
    for keep in range(len(history)):
        shorter = offloader(tmp_path, tokenizer, mode, keep).offload(history)
        assert shorter.success, shorter.error
        assert_accepted(api, shorter.messages)
        assert_still_bound(history, shorter.messages)
        assert ("configuration_update" in json.dumps(shorter.messages)) == (api == "responses")
        assert restore(shorter.messages, tmp_path) == history == APIS[api][0]()
        changed += bool(shorter.steps)
    assert changed > len(history) // 2


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("mode", ["compact", "compress", "auto"])
@pytest.mark.parametrize("keep", [0, 1, 3])
def test_a_call_stays_until_its_answer_has_come(api, mode, keep, tmp_path, tokenizer):
    history, live = APIS[api][0](), []
    for told, message in enumerate(history, 1):
        live = [*live, message]
        if message.get("type") not in ("reasoning", "web_search_call"):
            before, live = live, offloader(tmp_path, tokenizer, mode, keep).offload(live).messages
            assert_still_bound(before, live)
        assert restore(live, tmp_path) == history[:told]
        assert_accepted(api, [each for each in live if "citations" not in str(each)])


def test_a_gateways_signed_blocks_go_and_a_plain_thought_stays(tmp_path, tokenizer):
    call = {"id": "a", "type": "function", "function": {"name": "run", "arguments": "{}"}}
    plain = say("assistant", "Done.") | {"reasoning_content": "Easy."}
    history = [
        say("assistant", None) | {"tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": LOG},
        plain | {"thinking_blocks": [THOUGHT]},
    ]
    messages = offloader(tmp_path, tokenizer, "compact", 1).offload(history).messages
    assert (messages[-1], restore(messages, tmp_path)) == (plain, history)
    assert OffloadTools(tmp_path).grep("private|c2ln") == "no matches"


@pytest.mark.parametrize("api", APIS)
def test_what_the_release_offloaded_is_restored(api, tmp_path, tokenizer):
    files = shutil.copytree(RELEASED / "files", tmp_path / "files")
    messages = json.loads((RELEASED / f"{api}.json").read_text())
    assert restore(messages, files) == APIS[api][0]()
    again = offloader(files, tokenizer, "auto", 1).offload(messages)
    assert (again.success, restore(again.messages, files)) == (True, APIS[api][0]())
