"""`memcomp compile` and `memcomp explain`: one conversation, without Ray."""

import dataclasses
import logging
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from memcomp.archives.options import ReadOptions
from memcomp.cli.compile_options import TokenizerName, with_compile_options, with_front_end_options
from memcomp.cli.model_options import ModelName, require_model, with_model_options
from memcomp.cli.read_options import with_read_options
from memcomp.errors import MemcompError
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions, FrontEndOptions

if TYPE_CHECKING:
    from memcomp.compiler import CompiledMemory, MemoryCompiler

logger = logging.getLogger(__name__)

_File = Annotated[str, typer.Argument(metavar="FILE", help="One conversation, or a document.")]


class Emit(StrEnum):
    memory = "memory"
    ir = "ir"
    raw_ir = "raw-ir"
    remarks = "remarks"


@with_read_options
@with_model_options
@with_front_end_options
@with_compile_options
def compile_command(
    file: _File,
    *,
    compile_options: CompileOptions,
    tokenizer: TokenizerName = "auto",
    emit: Annotated[
        Emit, typer.Option(help="The memory, the IR after or before the passes, or the remarks.")
    ] = Emit.memory,
    front_end_options: FrontEndOptions,
    model: ModelName = None,
    model_options: ModelOptions,
    read_options: ReadOptions,
) -> None:
    """Print the memory of one conversation or document.

    \b
    Examples:
      memcomp compile chat.json --budget 512
      memcomp compile notes.md --compression-ratio 0.3 --style narrative
      memcomp compile chat.json --emit ir
    """
    from memcomp.archives import read_one

    conversation = read_one(file, read_options)
    with _compiler(compile_options, tokenizer, front_end_options, model, model_options) as compiler:
        compiled = compiler.compress(conversation)
    if not compiled.selected:
        cause = "is worth keeping" if compiled.solver.status == "all_fit" else "fits the budget"
        logger.warning("the memory is empty: nothing in %s %s", file, cause)
    _print(_emitted(compiled, emit))


@with_read_options
@with_model_options
@with_front_end_options
@with_compile_options
def explain_command(
    file: _File,
    phrase: Annotated[
        str, typer.Argument(metavar="PHRASE", help="Words from the conversation or its memory.")
    ],
    *,
    compile_options: CompileOptions,
    tokenizer: TokenizerName = "auto",
    front_end_options: FrontEndOptions,
    model: ModelName = None,
    model_options: ModelOptions,
    read_options: ReadOptions,
) -> None:
    """Say why a phrase was kept, merged or dropped.

    \b
    Example:
      memcomp explain chat.json "live in Leeds" --budget 128
    """
    from memcomp.archives import read_one
    from memcomp.compiler.explanation import explain

    conversation = read_one(file, read_options)
    with _compiler(compile_options, tokenizer, front_end_options, model, model_options) as compiler:
        story = explain(phrase, conversation, compiler.compress(conversation))
    if not story:
        raise MemcompError(f"{phrase!r} is neither in {file} nor in its notes; try fewer words")
    _print(story)


def _compiler(
    options: CompileOptions,
    tokenizer: str,
    front_end: FrontEndOptions,
    model: str | None,
    model_options: ModelOptions,
) -> "MemoryCompiler":
    from memcomp.compiler import MemoryCompiler

    require_model(model, model_options)
    return MemoryCompiler(
        options.budget_tokens,
        model,
        model_options=model_options,
        compression_ratio=options.compression_ratio,
        tokenizer=tokenizer,
        style=options.style,
        passes=options.passes,
        weights=options.weights,
        **dataclasses.asdict(front_end),
    )


def _emitted(compiled: "CompiledMemory", emit: Emit) -> str:
    from memcomp.ir.text import print_memory

    if emit is Emit.remarks:
        return "\n".join(
            f"{step.name} {remark}" for step in compiled.trace for remark in step.remarks
        )
    if emit is Emit.memory:
        return compiled.text
    return print_memory(compiled.ir if emit is Emit.ir else compiled.raw_ir)


def _print(text: str) -> None:
    if text:  # UTF-8 whatever the locale, so that a pipe never fails on a name
        sys.stdout.buffer.write(text.encode() + b"\n")
