"""Tells a plugin's failure from memcomp's own."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from memcomp.conversation import Conversation
from memcomp.engines.chunkers import Chunk, Chunker
from memcomp.engines.protocol import Compressed, Engine, EngineCrash, EngineError
from memcomp.engines.transcript import Passage
from memcomp.errors import MemcompError
from memcomp.invisible import visible
from memcomp.ir.remarks import Remark
from memcomp.passes.manager import Step
from memcomp.tokens import Tokenizer


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Turn an unexpected error into an EngineCrash that says whose it is, and where it arose."""
    try:
        yield
    except (MemcompError, MemoryError):
        raise
    except (Exception, SystemExit) as error:  # an exit would pass for a success
        raise EngineCrash(f"{culprit} raised {whereabouts(error)}") from error


def whereabouts(error: BaseException) -> str:
    """The error's type and place. Its message is left out because it may quote a conversation."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"


def run_engine(name: str, engine: Engine, conversation: Conversation, budget: int) -> Compressed:
    """The engine's answer, if it has the protocol's shape."""
    with blaming(f"the engine {name}"):
        answer = engine.compress(conversation, budget)
    if not isinstance(answer, Compressed) or not isinstance(answer.text, str):
        raise EngineError(f"the engine {name} must return a Compressed with a text")
    if not _holds(answer.trace, Step) or not all(_holds(s.remarks, Remark) for s in answer.trace):
        raise EngineError(
            f"the trace of the engine {name} must be a tuple of Step, each with a tuple of Remark"
        )
    return replace(answer, text=visible(answer.text))


def checked_chunker(name: str, chunker: Chunker) -> Chunker:
    """So that its faults are not laid at the door of the engine that calls it."""

    def chunk(passages: Sequence[Passage], max_tokens: int, tokenizer: Tokenizer) -> list[Chunk]:
        with blaming(f"the chunker {name}"):
            chunks = list(chunker(passages, max_tokens, tokenizer))
        if not all(_holds(each, Passage) for each in chunks):
            raise EngineError(f"the chunker {name} must return a list of tuples of Passage")
        return chunks

    return chunk


def _holds(items: object, kind: type) -> bool:
    return isinstance(items, tuple | list) and all(isinstance(item, kind) for item in items)
