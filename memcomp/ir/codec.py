"""The stored form of the IR: versioned JSON, which fits a Parquet string column."""

import msgspec

from memcomp.errors import InputError
from memcomp.ir.units import Memory

IR_VERSION = 1


class _Stored(msgspec.Struct):
    version: int
    memory: msgspec.Raw


_envelope = msgspec.json.Decoder(_Stored)
_memory = msgspec.json.Decoder(Memory)


def encode_memory(memory: Memory) -> str:
    return msgspec.json.encode({"version": IR_VERSION, "memory": memory}).decode()


def decode_memory(text: str | bytes) -> Memory:
    try:
        stored = _envelope.decode(text)
        check_version(stored.version)
        return _memory.decode(stored.memory)
    except msgspec.DecodeError as error:
        raise InputError(f"the stored IR is damaged: {error}") from error


def check_version(version: int) -> None:
    if version > IR_VERSION:
        raise InputError(
            f"this IR has format version {version} and this memcomp reads up to {IR_VERSION}; "
            "upgrade memcomp"
        )
