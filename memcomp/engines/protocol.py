"""What an engine is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from memcomp.compiler import CompiledMemory
from memcomp.conversation import Conversation
from memcomp.engines.chunkers import Chunker, by_sentences
from memcomp.errors import MemcompError
from memcomp.frontend.forget import ForgetRequest
from memcomp.options import CompileOptions
from memcomp.passes.manager import Step
from memcomp.policy import Policy
from memcomp.tokens import Tokenizer

if TYPE_CHECKING:
    from memcomp.llm.client import ModelClient

ModelUse = Literal["never", "optional", "required"]


class EngineError(MemcompError):
    """An engine broke the protocol, or cannot run here."""


class EngineCrash(EngineError):
    """A plugin's own code raised. In a job this rejects one conversation."""


class Forgetting(NamedTuple):
    """A request to forget, and who made it, as a Passage names them."""

    speaker: str
    request: ForgetRequest


@dataclass(frozen=True, slots=True)
class EngineContext:
    """All that an engine is made from. `options` is an instance of its own `Options`, or None."""

    tokenizer: Tokenizer
    options: Any = None
    chunker: Chunker = by_sentences
    compile_options: CompileOptions = field(default_factory=CompileOptions)
    model: "ModelClient | None" = None
    policy: Policy | None = None
    as_of: date | None = None


@dataclass(frozen=True, slots=True)
class Compressed:
    """An engine's answer.

    An engine that keeps turns gives them as `conversation` too, so that the next one in a pipeline
    still knows who spoke and when. `compiled` is the compiler's own, with its IR.
    """

    text: str
    trace: tuple[Step, ...]
    conversation: Conversation | None = field(default=None, repr=False)
    compiled: CompiledMemory | None = field(default=None, repr=False)
    model_counts: Mapping[str, int] = field(default_factory=dict, repr=False)


class Engine(Protocol):
    """A class that is called with an EngineContext. Its docstring's first line describes it.

    It may declare, as class attributes:
      Options: a dataclass or msgspec Struct of its options, each with a default
      uses_model: "optional" or "required"; threads then call `compress` at the same time
      default_chunker: a chunker's name, if it reads `context.chunker`
      is_filter: True if it shortens by itself, and so needs no budget inside a pipeline
      requires: the modules that it imports when it runs, each with what pip installs for it

    One that remembers between calls has an option `state`, and a method `forget(requests)` that
    is given a conversation's Forgetting requests before the conversation itself.
    """

    def compress(self, conversation: Conversation, budget_tokens: int) -> Compressed:
        """At most `budget_tokens`, which is at least 1, by `context.tokenizer`.

        The conversation is already without secrets and without what was to be forgotten.
        """
