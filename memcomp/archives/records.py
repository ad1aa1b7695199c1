"""What reading yields: conversations, pieces of them, and an account of everything else.

`records` says how many records of the input (lines, rows, array items, spans) a value stands for.
No step changes the sum, which is why the totals add up.
"""

import hashlib
import zlib
from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar, Literal
from unicodedata import is_normalized, normalize

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from memcomp.archives import limits
from memcomp.conversation import Conversation, Message
from memcomp.errors import InputError

LINK_STAGE, GROUP_STAGE, FINAL_STAGE = range(3)
STAGES = 3

# Stands where a gateway cut the middle out of a long message.
CUT_MARK = " […] "

Status = Literal["rejected", "skipped", "merged"]
# An export always has a conversation from its first turn to its last. The others may be parts.
MadeOf = Literal["record", "export", "rows", "calls"]


class Unreadable(InputError):
    """A record or file that becomes a reject. `reason` is a code from docs/archives.md."""

    def __init__(self, detail: str, reason: str = "malformed") -> None:
        super().__init__(detail)
        self.reason = reason
        self.line = 0
        self.records = 1

    def reject(self, origin: "Origin") -> "Dropped":
        return Dropped("rejected", self.reason, str(self), origin, self.records)


class Origin(Struct, frozen=True, array_like=True):
    """Where a record starts. `line` counts from 1 (rows, in Parquet); 0 is the file as a whole.

    `order` sorts records as the inputs gave them.
    """

    file: str
    line: int = 0
    order: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Whole(Struct, frozen=True, tag=True):
    """A conversation, as complete as the input has it.

    `chain` names the response that its first call follows, and its last response.
    """

    stage: ClassVar[int] = FINAL_STAGE

    conversation: Conversation
    format: str
    origin: Origin
    records: int = 1
    made_of: MadeOf = "record"
    chain: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.conversation.user_id or ''}\0{self.conversation.conversation_id}"


class Row(Struct, frozen=True, tag=True, omit_defaults=True):
    """One row of a message table. `time` is in epoch seconds, and only orders the rows."""

    stage: ClassVar[int] = GROUP_STAGE

    key: str
    messages: tuple[Message, ...]
    format: str
    origin: Origin
    conversation_id: str | None = None
    user_id: str | None = None
    message_id: str | None = None
    sequence: float | None = None
    time: float | None = None
    records: int = 1


class Call(Struct, frozen=True, tag=True, omit_defaults=True):
    """One model call, or the part of one that a record holds.

    Calls with one `link` (a trace or batch id) first share what each knows of the user, session
    and reply. A `stand_in` is a trace or parent span, whose own text counts only if no model
    call of the trace has any. A `chained` call holds only what is new since `previous_id`.
    """

    format: str
    origin: Origin
    request: tuple[Message, ...] = ()
    reply: tuple[Message, ...] = ()
    user_id: str | None = None
    session_id: str | None = None
    call_id: str | None = None
    names_conversation: bool = False
    previous_id: str | None = None
    last_id: str | None = None  # of a chain that it stands for
    chained: bool = False
    stand_in: bool = False
    alone_in_session: bool = False
    link: str | None = None
    name: str = ""
    said: datetime | None = None
    time: float | None = None
    records: int = 1

    @property
    def stage(self) -> int:
        return LINK_STAGE if self.link else GROUP_STAGE

    @property
    def key(self) -> str:
        if self.link:
            return f"link\0{self.link}"
        if self.user_id:
            return f"user\0{self.user_id}"
        if self.session_id and not self.alone_in_session:
            return f"session\0{self.session_id}"
        if self.chained:
            return "chains"
        opener = next((m.content for m in self.request if m.role != "system"), "")
        return f"opener\0{zlib.crc32(opener[:200].encode())}"


class Dropped(Struct, frozen=True, tag=True):
    """Records that give no conversation of their own, and why."""

    status: Status
    reason: str
    detail: str
    origin: Origin
    records: int = 1


class Note(Struct, frozen=True, tag=True):
    """Something to tell the user that is not the fate of a record."""

    records: ClassVar[int] = 0

    kind: Literal["warning", "columns", "ignored_file", "unknown_type"]
    text: str
    origin: Origin
    count: int = 1


Record = Whole | Row | Call | Dropped | Note

_encoder = msgspec.json.Encoder()  # not MessagePack, whose timestamps lose their zone
_decoder: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


def encode_record(record: Record) -> bytes:
    return _encoder.encode(record)


def decode_record(data: bytes) -> Record:
    return _decoder.decode(data)


def bucket_of(key: str, buckets: int) -> int:
    """The same bucket for the same key, in every process."""
    return zlib.crc32(key.encode()) % buckets


def build_conversation(
    messages: Sequence[Message], conversation_id: str | None, user_id: str | None
) -> Conversation:
    """Check the size limits, and derive an id from the content where there is none."""
    if len(messages) > limits.MAX_MESSAGES:
        raise Unreadable(f"more than {limits.MAX_MESSAGES:,} messages", "too_large")
    sizes = list(map(count_chars, messages))
    if max(sizes, default=0) > limits.MAX_MESSAGE_CHARS:
        raise Unreadable(f"a message of over {limits.MAX_MESSAGE_CHARS:,} characters", "too_large")
    if sum(sizes) > limits.MAX_CONVERSATION_CHARS:
        raise Unreadable(
            f"a conversation of over {limits.MAX_CONVERSATION_CHARS:,} characters", "too_large"
        )
    composed = tuple(m if m.content.isascii() else _compose(m) for m in messages)
    return Conversation(conversation_id or derive_id(user_id, composed), composed, user_id)


def count_chars(message: Message) -> int:
    if not message.tool_calls:
        return len(message.content)
    return len(message.content) + sum(len(call.arguments) for call in message.tool_calls)


def derive_id(*content: object) -> str:
    return f"c-{hashlib.sha256(_encoder.encode(content)).hexdigest()[:20]}"


def _compose(message: Message) -> Message:
    """macOS stores an accent apart from its letter. A tool's output stays exactly as it was."""
    if message.role == "tool" or is_normalized("NFC", message.content):
        return message
    return replace(message, content=normalize("NFC", message.content))


def complete(
    messages: Sequence[Message],
    conversation_id: str | None,
    user_id: str | None,
    format: str,
    origin: Origin,
    records: int = 1,
    *,
    made_of: MadeOf = "record",
    chain: tuple[str, ...] = (),
) -> Whole | Dropped:
    """The conversation that these messages make, unless it is empty or over a limit."""
    if not any(m.role != "system" and (m.tool_calls or m.content.strip()) for m in messages):
        return Dropped("skipped", "empty", "the conversation has no messages", origin, records)
    try:
        conversation = build_conversation(messages, conversation_id, user_id)
    except Unreadable as error:
        return Dropped("rejected", error.reason, str(error), origin, records)
    return Whole(conversation, format, origin, records, made_of, chain)
