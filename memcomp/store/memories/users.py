"""One user's rows: reading them, and deriving the memory's row from the conversations'."""

import logging
import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cached_property

import msgspec
import numpy as np
from msgspec.structs import replace

from memcomp.errors import InputError
from memcomp.invisible import visible
from memcomp.ir.cleaning import decode_cleaned, has_misleading_names
from memcomp.ir.codec import encode_memory
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory
from memcomp.linking.compile_user import Links, compile_user, links_of
from memcomp.linking.edits.remembered import with_lapses
from memcomp.linking.erasures import Request
from memcomp.linking.note_ids import raw_notes, with_note_ids
from memcomp.linking.profile import ProfileLine
from memcomp.linking.settings import MemorySettings, decode_settings
from memcomp.linking.sources import Source
from memcomp.llm.embeddings import ENDPOINT_PREFIX, Embedder, open_embedder
from memcomp.policy import Policy
from memcomp.recall.lexicon import Lexicon
from memcomp.recall.ranking import searched_texts
from memcomp.recall.vectors import NoteVectors
from memcomp.store.folder import StorageError
from memcomp.store.memories.rows import Row
from memcomp.tokens import Tokenizer, load_tokenizer

logger = logging.getLogger(__name__)


class StoredUser:
    """Decodes each part when it is first asked for. A user who is new has no rows."""

    def __init__(self, user_id: str, rows: Sequence[Row]) -> None:
        self.user_id, self.rows = user_id, rows
        self.row = next((row for row in rows if row.kind == "memory"), Row("memory", user_id))

    @property
    def conversation_ids(self) -> list[str]:
        return [row.conversation_id for row in self.rows if row.conversation_id is not None]

    @cached_property
    def described(self) -> dict[str, Source]:
        """The conversations without their IR."""
        try:
            return {
                row.conversation_id: msgspec.json.decode(row.details or "", type=Source)
                for row in self.rows
                if row.conversation_id is not None
            }
        except msgspec.DecodeError as error:
            raise StorageError(f"a conversation's raw IR cannot be read ({error})") from None

    @cached_property
    def sources(self) -> dict[str, Source]:
        try:
            return {
                name: replace(self.described[name], ir=decode_cleaned(row.ir or ""))
                for row in self.rows
                if (name := row.conversation_id) is not None
            }
        except (msgspec.DecodeError, InputError) as error:
            raise StorageError(f"a conversation's raw IR cannot be read ({error})") from None

    @cached_property
    def settings(self) -> MemorySettings:
        try:
            return decode_settings(self.row.settings or "")
        except msgspec.DecodeError:
            raise StorageError(
                "a memory's settings are lost: consolidate with --recompile"
            ) from None

    @property
    def policy(self) -> Policy:
        """The one that the user was stored under. If that is lost, all of the store's is new."""
        try:
            return self.settings.policy
        except StorageError:
            return Policy()

    @property
    def expires(self) -> date:
        return expiry_in(self.row.details)

    @cached_property
    def profile(self) -> tuple[ProfileLine, ...]:
        try:
            return msgspec.json.decode(self.row.profile or "[]", type=tuple[ProfileLine, ...])
        except msgspec.DecodeError:
            return ()

    @cached_property
    def links(self) -> Links | None:
        """None if they are lost or damaged."""
        try:
            return msgspec.json.decode(self.row.details or "", type=Links)
        except msgspec.DecodeError:
            return None

    @cached_property
    def linked(self) -> tuple[Memory, Links] | None:
        """None if it is lost or damaged."""
        try:
            return (decode_cleaned(self.row.ir or ""), self.links) if self.links else None
        except InputError:
            return None

    @property
    def has_sound_text(self) -> bool:
        text = self.row.text
        return text is not None and zlib.crc32(text.encode()) == self.row.text_checksum

    @property
    def has_misleading_text(self) -> bool:
        """Whether it was stored with invisible characters, or a name that passes for a role."""
        text = self.row.text or ""
        return visible(text) != text or has_misleading_names(self.row.ir or "")

    def has_sound_vector(self, embedder_name: str) -> bool:
        checksum = _vector_checksum(self.row.vector, self.row.text or "")
        return self.row.embedder == embedder_name and self.row.vector_checksum == checksum

    def rebuilt(
        self,
        sources: Sequence[Source],
        embedder: Embedder | None,
        settings: MemorySettings | None = None,
        profile: Sequence[ProfileLine] | None = None,
    ) -> "StoredUser":
        """The user of these conversations, by default under the stored settings."""
        settings = settings or self.settings
        tokenizer = load_tokenizer(settings.tokenizer)
        profile = self.profile if profile is None else profile
        rows = build_rows(self, sources, settings, tokenizer, embedder, profile)
        return StoredUser(self.user_id, rows)

    def with_note_ids(self) -> "StoredUser":
        """For a memory that was stored before notes had ids. Its text stays as it is."""
        assert self.linked is not None
        (memory, links), sources = self.linked, list(self.sources.values())
        memory = with_note_ids(memory, raw_notes(sources), {})
        links = links_of(memory, links.stretches, links.selected, sources, links.expires)
        row = replace(self.row, ir=encode_memory(memory), details=_json(links))
        return StoredUser(self.user_id, [row if each is self.row else each for each in self.rows])


def without_marked(
    profile: Sequence[ProfileLine], requests: Sequence[Request]
) -> list[ProfileLine]:
    """A model's line may tell of an erased note that it does not cite."""
    marks = [each.note for each in requests if each.note]
    return [line for line in profile if not any(each.is_named_in(line.text) for each in marks)]


class _Expiry(msgspec.Struct):
    expires: date = date.max
    last_day: date | None = None


def expiry_in(links: str | None) -> date:
    """Of `Links`, whose rest is not decoded. Damaged ones are due at once."""
    try:
        return msgspec.json.decode(links or "", type=_Expiry).expires
    except msgspec.DecodeError:
        return date.min


def has_lapsed_edit(links: str | None) -> bool:
    """Of `Links`, as `expiry_in`."""
    with suppress(msgspec.DecodeError):
        last_day = msgspec.json.decode(links or "", type=_Expiry).last_day
        return (last_day or date.max) < datetime.now(UTC).date()
    return False


def embedder_for(settings: MemorySettings) -> Embedder | None:
    """A store holds no server's address, so the default stands in for an endpoint."""
    if settings.embedder.startswith(ENDPOINT_PREFIX):
        logger.warning(
            "this memory was embedded by %s; without that embedder its vectors are made again",
            settings.embedder,
        )
        return open_embedder()
    return open_embedder(settings.embedder)


def build_rows(
    before: StoredUser,
    sources: Sequence[Source],
    settings: MemorySettings,
    tokenizer: Tokenizer,
    embedder: Embedder | None,
    profile: Sequence[ProfileLine],
    remarks: Sequence[Remark] = (),
) -> list[Row]:
    """Compile a user. Only the notes that are new since `before` are embedded."""
    if not sources:
        return []
    sources = with_lapses(sources, datetime.now(UTC).date())
    user = compile_user(sources, settings, tokenizer, profile)
    memory = user.memory
    times = [source.last_time for source in sources if source.last_time is not None]
    row = Row(
        "memory",
        before.user_id,
        text=memory.text,
        tokens=memory.tokens,
        source_tokens=memory.source_tokens,
        budget_tokens=memory.budget_tokens,
        tokenizer=tokenizer.name,
        units=user.units,
        last_message_at=_microseconds(max(times, default=None)),
        ir=encode_memory(memory.ir),
        remarks=_json((*remarks, *user.remarks)),
        settings=settings.encode(),
        details=_json(user.links),
        profile=_json(user.profile),
        text_checksum=zlib.crc32(memory.text.encode()),
        lexicon=Lexicon(memory.ir).encode(),
    )
    if embedder:
        vectors = NoteVectors(embedder, before.row.note_vectors)
        vectors.of(searched_texts(memory.ir))
        summary = vectors.summary(memory.text)
        vector = None if summary is None else summary.tolist()
        row = replace(
            row,
            vector=vector,
            embedder=embedder.name,
            vector_checksum=_vector_checksum(vector, memory.text),
            note_vectors=vectors.encode(),
        )
    return [*(_conversation_row(before.user_id, source) for source in user.sources), row]


def _conversation_row(user_id: str, source: Source) -> Row:
    return Row(
        "edit" if source.edit else "conversation",
        user_id,
        source.conversation_id,
        source_tokens=source.tokens,
        units=len(source.ir.units),
        last_message_at=_microseconds(source.last_time),
        ir=encode_memory(source.ir),
        details=_json(replace(source, ir=Memory())),
    )


def _vector_checksum(vector: Sequence[float] | None, text: str) -> int:
    """It covers the text too, as the vector of another text is a wrong one."""
    return zlib.crc32(np.array(vector or (), "<f4").tobytes() + text.encode())


def _microseconds(seconds: float | None) -> int | None:
    return None if seconds is None else round(seconds * 1e6)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
