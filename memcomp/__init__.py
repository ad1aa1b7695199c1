"""A compiler for conversation memory: the most useful memory that fits a token budget."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memcomp.compiler import CompiledMemory, LiveMemory, MemoryCompiler
    from memcomp.engines import EngineSpec, open_engine
    from memcomp.errors import InputError, MemcompError, UsageError
    from memcomp.llm.options import ModelOptions
    from memcomp.offloading.offloader import Offloader, OffloadResult, offload, offload_async
    from memcomp.offloading.restoring import restore
    from memcomp.offloading.tools import OffloadTools
    from memcomp.options import Weights
    from memcomp.policy import Policy
    from memcomp.policy_file import read_policy
    from memcomp.store.memories.memory_store import MemoryStore

__all__ = [
    "CompiledMemory",
    "EngineSpec",
    "InputError",
    "LiveMemory",
    "MemcompError",
    "MemoryCompiler",
    "MemoryStore",
    "ModelOptions",
    "OffloadResult",
    "OffloadTools",
    "Offloader",
    "Policy",
    "UsageError",
    "Weights",
    "offload",
    "offload_async",
    "open_engine",
    "read_policy",
    "restore",
]

# Loaded on first use, so that the command line starts without the compiler.
_HOMES = {
    "CompiledMemory": "compiler",
    "LiveMemory": "compiler",
    "MemoryCompiler": "compiler",
    "MemoryStore": "store.memories.memory_store",
    "EngineSpec": "engines",
    "open_engine": "engines",
    "InputError": "errors",
    "MemcompError": "errors",
    "UsageError": "errors",
    "ModelOptions": "llm.options",
    "Weights": "options",
    "Policy": "policy",
    "read_policy": "policy_file",
    "OffloadResult": "offloading.offloader",
    "Offloader": "offloading.offloader",
    "offload": "offloading.offloader",
    "offload_async": "offloading.offloader",
    "OffloadTools": "offloading.tools",
    "restore": "offloading.restoring",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'memcomp' has no attribute {name!r}")
    return getattr(importlib.import_module(f"memcomp.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
