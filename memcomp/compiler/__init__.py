"""The compiler as a whole: front end, passes, selection, text."""

from memcomp.compiler.incremental import LiveMemory
from memcomp.compiler.memory_compiler import MemoryCompiler
from memcomp.compiler.pipeline import CompiledMemory, compile_memory, count_source_tokens

__all__ = [
    "CompiledMemory",
    "LiveMemory",
    "MemoryCompiler",
    "compile_memory",
    "count_source_tokens",
]
