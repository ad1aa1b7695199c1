"""The plain form: a conversation as `conversation_id`, `user_id` and `messages`."""

from typing import Any

from memcomp.archives.formats import chat
from memcomp.archives.options import ReadOptions
from memcomp.archives.reading import Reading
from memcomp.archives.records import build_conversation
from memcomp.archives.values import replace_surrogates
from memcomp.conversation import Conversation, Message
from memcomp.errors import InputError

_OPTIONS = ReadOptions()


def parse_conversation(record: object) -> Conversation:
    """A plain-form dict, or a list of messages in OpenAI's, Anthropic's or LangChain's shape.

    A conversation may be empty here. Raises InputError for anything that is not one.
    """
    try:
        fields = replace_surrogates(record)
        if isinstance(fields, list):
            fields = {"messages": fields}
        if not isinstance(fields, dict) or not chat.matches(fields):
            raise InputError(
                "a conversation must be a list of messages with `role` and `content`, or a dict "
                f"that has one under `messages`, not this {type(record).__name__}"
            )
        reading = Reading(_OPTIONS)
        messages = chat.read_record(fields, chat.list_messages(fields, reading), reading)
    except RecursionError:
        raise InputError("the conversation is nested too deeply") from None
    return build_conversation(messages, *chat.identify(fields, reading))


def to_plain(conversation: Conversation) -> dict[str, Any]:
    """The inverse of `parse_conversation`, ready for `json.dumps`."""
    return {
        "conversation_id": conversation.conversation_id,
        "user_id": conversation.user_id,
        "messages": [_to_plain_message(message) for message in conversation.messages],
    }


def _to_plain_message(message: Message) -> dict[str, Any]:
    calls = [
        ({"id": call.id} if call.id else {})
        | {"type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        for call in message.tool_calls
    ]
    optional = {
        "name": message.name,
        "timestamp": message.timestamp and message.timestamp.isoformat(),
        "tool_calls": calls,
        "tool_call_id": message.tool_call_id,
        "pin": message.pin,
    }
    given = {key: value for key, value in optional.items() if value}
    return {"role": message.role, "content": message.content, **given}
