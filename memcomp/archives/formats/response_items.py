"""Items of OpenAI's Responses API that are not messages: calls, their outputs and reasoning."""

from memcomp.archives.content import Block, ToolResult, flatten, read_tool_call
from memcomp.archives.reading import Reading
from memcomp.archives.values import Json, as_dict, as_list, as_str, first, first_id
from memcomp.conversation import ToolCall

_HIDDEN = frozenset(
    """reasoning compaction compaction_summary item_reference mcp_list_tools mcp_approval_request
    mcp_approval_response ghost_snapshot tool_search_output""".split()  # noqa: SIM905
)


def is_item(item: Json) -> bool:
    return isinstance(item.get("type"), str) and item["type"] != "message"


def read_item(item: Json, reading: Reading) -> list[Block]:
    kind = as_str(item.get("type"))
    if kind in _HIDDEN:
        return []
    if kind.endswith("_call_output"):
        return [ToolResult(flatten(item.get("output"), reading), first_id(item, "call_id", "id"))]
    if not kind.endswith("_call"):
        reading.unknown("item", kind)
        return []
    call = read_tool_call(item)
    if kind == "image_generation_call":  # its `result` is base64
        prompt = as_str(item.get("revised_prompt"))
        return [ToolCall(kind, prompt, call.id), ToolResult("[image]", call.id)]
    # Hosted tools hold their result in the same item as the call.
    found = (
        first(as_dict(part), "text", "logs") for part in as_list(first(item, "results", "outputs"))
    )
    result = flatten(item.get("output"), reading) or "\n".join(filter(None, map(as_str, found)))
    return [call, ToolResult(result, call.id)] if result else [call]
