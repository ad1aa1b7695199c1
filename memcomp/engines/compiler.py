"""The compiler as an engine."""

from dataclasses import replace

from memcomp.compiler import count_source_tokens
from memcomp.compiler.stages import Extracted, compile_extracted, extract
from memcomp.conversation import Conversation
from memcomp.engines.protocol import Compressed, EngineContext
from memcomp.errors import UsageError
from memcomp.options import FrontEndOptions
from memcomp.passes.manager import check_passes


class Compiler:
    """Extracts dated notes, optimizes them, and selects the most useful. The default."""

    uses_model = "optional"

    def __init__(self, context: EngineContext) -> None:
        self._tokenizer, self._options = context.tokenizer, context.compile_options
        check_passes(self._options.passes)
        self._front_end = FrontEndOptions(policy=context.policy, as_of=context.as_of)
        self._model = None
        if context.model:
            from memcomp.frontend.model.front_end import ModelFrontEnd

            self._model = ModelFrontEnd(context.model, context.policy, defers=True)
            if self._model.options.rewrite and self._options.style != "notes":
                raise UsageError("a model's rewrite works on the notes style only")

    def compress(self, conversation: Conversation, budget_tokens: int) -> Compressed:
        source_tokens = count_source_tokens(conversation, self._tokenizer)
        return self.compile(self.extract(conversation), source_tokens, budget_tokens)

    def extract(self, conversation: Conversation) -> Extracted:
        return extract(conversation, self._model, self._front_end.fields).unexpired(self._front_end)

    def compile(self, raw: Extracted, source_tokens: int, budget_tokens: int) -> Compressed:
        compiled = compile_extracted(
            raw,
            self._model,
            source_tokens=source_tokens,
            tokenizer=self._tokenizer,
            options=replace(self._options, budget_tokens=budget_tokens, compression_ratio=None),
        )
        trace = (raw.step, *compiled.trace)
        return Compressed(compiled.text, trace, None, compiled, compiled.model_counts)
