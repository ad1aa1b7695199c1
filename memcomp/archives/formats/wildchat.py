"""WildChat and LMSYS-Chat: a row with a list of turns under `conversation`."""

from collections.abc import Iterator

from msgspec.structs import replace

from memcomp.archives.formats import chat
from memcomp.archives.messages import is_message_list, without_blanks
from memcomp.archives.reading import Reading
from memcomp.archives.records import Origin, Record, complete
from memcomp.archives.values import Json, as_dict, as_id


def matches(record: Json) -> bool:
    turns = record.get("conversation")
    return turns == [] or is_message_list(turns)


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    turns = record["conversation"]
    messages = without_blanks(chat.read_record(record, turns, reading))
    for index in reversed(range(len(messages) - 1)):  # only the replies are dated
        if messages[index].timestamp is None:
            messages[index] = replace(messages[index], timestamp=messages[index + 1].timestamp)
    conversation_id, user_id = chat.identify(record, reading)
    # `conversation_hash` is the same for strangers who said the same, and `hashed_ip` is no person.
    first_turn = as_id(as_dict(turns[0]).get("turn_identifier")) if turns else None
    name = "wildchat" if "conversation_hash" in record else "lmsys"
    yield complete(messages, conversation_id or first_turn, user_id, name, origin)
