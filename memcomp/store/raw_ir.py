"""The raw IR, stored under a key of its conversation and front end, but of no budget or pass."""

import hashlib
import re
from collections.abc import Collection, Mapping

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from memcomp.conversation import Conversation
from memcomp.ir.cleaning import decode_cleaned
from memcomp.ir.codec import encode_memory
from memcomp.ir.units import Memory
from memcomp.store.folder import Folder
from memcomp.store.schemas import RAW_IR, build_table
from memcomp.store.spill import Part

_FILE_NAME = re.compile(r"(\d{5})-(\d{5})-[0-9a-f]{16}\.parquet")


def raw_ir_key(sanitized: Conversation, front_end: str) -> str:
    return hashlib.sha256(msgspec.json.encode((front_end, sanitized))).hexdigest()[:32]


def is_raw_ir_file(name: str) -> bool:
    return bool(_FILE_NAME.fullmatch(name))


class RawIrStore:
    """Files are only ever added, so runs may share a folder.

    A file's name gives its range of slots, and a part opens only the files that overlap its own.
    """

    def __init__(self, folder: Folder, subfolder: str = "") -> None:
        self._folder = folder
        self._prefix = f"{subfolder}/" if subfolder else ""
        matches = map(_FILE_NAME.fullmatch, folder.entries(subfolder))
        self._files = [(int(match[1]), int(match[2]), match[0]) for match in matches if match]

    def find(self, part: Part, keys: Collection[str]) -> dict[str, Memory]:
        found: dict[str, Memory] = {}
        for start, stop, name in self._files:
            if start < part.stop and part.start < stop and len(found) < len(keys):
                found |= self._read(name, [key for key in keys if key not in found])
        return found

    def add(self, part: Part, memories: Mapping[str, tuple[Conversation, Memory]]) -> None:
        if not memories:
            return
        rows = [
            (key, conversation.conversation_id, conversation.user_id, encode_memory(memory))
            for key, (conversation, memory) in memories.items()
        ]
        digest = hashlib.sha256("".join(memories).encode()).hexdigest()[:16]
        name = f"{self._prefix}{part.start:05}-{part.stop:05}-{digest}.parquet"
        self._folder.write_table(name, build_table(RAW_IR, rows))

    def _read(self, name: str, keys: list[str]) -> dict[str, Memory]:
        with self._folder.open(self._prefix + name) as file:
            parquet = pq.ParquetFile(file)
            wanted = pc.is_in(parquet.read(["key"])["key"], pa.array(keys, pa.string()))
            if not pc.any(wanted).as_py():
                return {}
            rows = parquet.read(["key", "ir"]).filter(wanted).to_pydict()
        return dict(zip(rows["key"], map(decode_cleaned, rows["ir"]), strict=True))
