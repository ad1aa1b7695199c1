"""Agents' histories in each API's form, and an independent judge of their validity."""

import json

FORMS = ("openai", "anthropic", "responses")


def say(role, text):
    return {"role": role, "content": text}


def exchange(form, *calls):
    """One reply with parallel calls, each an (id, name, arguments, result), and their results."""
    if form == "anthropic":
        uses = [{"type": "tool_use", "id": i, "name": n, "input": a} for i, n, a, _ in calls]
        results = [{"type": "tool_result", "tool_use_id": i, "content": r} for i, _, _, r in calls]
        thought = {"type": "thinking", "thinking": "Let me look.", "signature": "c2ln"}
        return [say("assistant", [thought, *uses]), say("user", results)]
    named = [(i, {"name": n, "arguments": json.dumps(a)}, r) for i, n, a, r in calls]
    if form == "responses":
        return [
            {"type": "reasoning", "id": "rs_1", "summary": []},
            *({"type": "function_call", "call_id": i, **call} for i, call, _ in named),
            *({"type": "function_call_output", "call_id": i, "output": r} for i, _, r in named),
        ]
    listed = [{"id": i, "type": "function", "function": call} for i, call, _ in named]
    return [
        {"role": "assistant", "content": None, "tool_calls": listed},
        *({"role": "tool", "tool_call_id": i, "content": r} for i, _, r in named),
    ]


def build_log(number, lines=300):
    steps = [
        f"step {at}: compiled part {at * number} of the tree without trouble" for at in range(lines)
    ]
    steps[lines // 2] = f"ERROR: cannot open /srv/app/conf/site{number}.yaml"
    return "\n".join(steps)


def agent_run(form, steps=8, lines=300):
    history = [say("system", "You fix builds."), say("user", "Fix the build of ticket OPS-4821.")]
    for step in range(steps):
        command = {"command": f"make target{step}"}
        history += exchange(form, (f"c{step}", "shell", command, build_log(step, lines)))
    return history


def _blocks(message, kind, key):
    content = message.get("content")
    return [each[key] for each in content if each["type"] == kind] if type(content) is list else []


def assert_valid(messages):
    """Each result follows its call, with no other turn between. Only the last calls may wait."""
    waiting, previous = [], {}
    for message in messages:
        kind = message.get("type")
        answers = _blocks(message, "tool_result", "tool_use_id")
        answers += [message["tool_call_id"]] if message.get("role") == "tool" else []
        answers += [message["call_id"]] if kind == "function_call_output" else []
        for answer in answers:
            assert answer in waiting, f"the result {answer} has no call"
            waiting.remove(answer)
        if kind == "function_call":
            assert previous.get("type") in ("reasoning", "function_call")
            waiting.append(message["call_id"])
        elif not answers:
            assert not waiting, f"the calls {waiting} have no results"
            waiting = _blocks(message, "tool_use", "id")
            waiting += [call["id"] for call in message.get("tool_calls") or ()]
        previous = message


def without_thinking(message):
    if type(message.get("content")) is not list:
        return message
    kinds = ("thinking", "redacted_thinking")
    return message | {"content": [each for each in message["content"] if each["type"] not in kinds]}


def assert_still_bound(before, after):
    """A thinking block stands only where nothing before it has changed."""
    for place, message in enumerate(after):
        if without_thinking(message) != message:
            assert after[: place + 1] == before[: place + 1]
