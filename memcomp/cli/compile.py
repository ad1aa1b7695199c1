"""`memcomp compile` and `memcomp explain`: one conversation, without Ray."""

import dataclasses
import logging
import sys
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memcomp.archives.options import ReadOptions
from memcomp.cli.compile_options import (
    TokenizerName,
    warn_of_unused,
    with_compile_options,
    with_engine,
    with_front_end_options,
)
from memcomp.cli.editing import explain_stored
from memcomp.cli.model_options import ModelName, require_model, with_model_options
from memcomp.cli.read_options import with_read_options
from memcomp.errors import MemcompError, UsageError
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions, FrontEndOptions

if TYPE_CHECKING:
    from memcomp.compiler import MemoryCompiler
    from memcomp.engines import EngineResult, EngineSpec

logger = logging.getLogger(__name__)

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


class Emit(StrEnum):
    memory = "memory"
    ir = "ir"
    raw_ir = "raw-ir"
    remarks = "remarks"


@with_read_options
@with_model_options
@with_front_end_options
@with_compile_options
@with_engine
def compile_command(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE",
            help="A conversation, a document or a folder. None or -: standard input.",
        ),
    ] = None,
    *,
    text: Annotated[
        str | None,
        typer.Option("--text", metavar="TEXT", help="The input itself, instead of FILE."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write here, not to stdout.")
    ] = None,
    as_json: AsJson = False,
    compile_options: CompileOptions,
    tokenizer: TokenizerName = "auto",
    engine: "EngineSpec",
    state: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Keeps the prototype engine's memory between runs."),
    ] = None,
    emit: Annotated[
        Emit, typer.Option(help="The memory, the IR after or before the passes, or the remarks.")
    ] = Emit.memory,
    front_end_options: FrontEndOptions,
    model: ModelName = None,
    model_options: ModelOptions,
    read_options: ReadOptions,
) -> None:
    """Print the memory of one conversation, document or folder.

    \b
    Examples:
      memcomp compile chat.json --budget 512
      memcomp compile notes/ --compression-ratio 0.3 -o memory.txt
      memcomp compile --text "I moved to Porto in May." --json
      cat chat.json | memcomp compile --engine prototype --state maya.json
    """
    from memcomp.atomic_file import write_atomically
    from memcomp.cli.compile_input import read_input
    from memcomp.engines import open_engine

    if state is not None:
        if not any(hasattr(options, "state") for options in engine.built_options().values()):
            raise UsageError(f"the engine {engine.name} keeps no state: add --engine prototype")
        engine = dataclasses.replace(engine, options={**engine.options, "state": state})
    if as_json and emit is not Emit.memory:
        raise UsageError("give --json or --emit, not both")
    if emit in (Emit.ir, Emit.raw_ir) and engine.stages[-1].name != "compiler":
        raise UsageError(
            f"the engine {engine.name} ends with no IR; --emit remarks tells its steps"
        )
    if out and state and out.resolve() == Path(state).resolve():
        raise UsageError("--out and --state must be two files")
    require_model(model, model_options)
    engine.check_model(model is not None)
    warn_of_unused(compile_options, engine)
    own = [Path(each) for each in (out, state, model_options.batch_dir) if each]
    conversation, name = read_input(file, text, read_options, own)
    with (
        redirect_stdout(sys.stderr),  # a plugin may print, and stdout is for the memory alone
        open_engine(
            engine,
            tokenizer,
            compile_options=compile_options,
            front_end_options=front_end_options,
            model=model,
            model_options=model_options,
        ) as compressor,
    ):
        result = compressor.compress(conversation)
    _warn_if_empty(result, name)
    output = _as_json(result) if as_json else _emitted(result, emit)
    if out is None or out == Path("-"):
        print_result(output)
    else:
        write_atomically(out, _encoded(output))


@with_read_options
@with_model_options
@with_front_end_options
@with_compile_options
def explain_command(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="One conversation, or a document. None with --store."
        ),
    ] = None,
    phrase: Annotated[
        str | None,
        typer.Argument(metavar="[PHRASE]", help="Words from the conversation or its memory."),
    ] = None,
    *,
    store: Annotated[
        str | None, typer.Option(metavar="DIR", help="Explain the stored notes of --user instead.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="ID", help="With --store, one note.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="With --store, print JSON.")] = False,
    compile_options: CompileOptions,
    tokenizer: TokenizerName = "auto",
    front_end_options: FrontEndOptions,
    model: ModelName = None,
    model_options: ModelOptions,
    read_options: ReadOptions,
) -> None:
    """Say why a phrase was kept, merged or dropped, or where a stored note came from.

    \b
    Examples:
      memcomp explain chat.json "live in Leeds" --budget 128
      memcomp explain --store memory/ --user ada Leeds
    """
    if file is None or phrase is None:
        if store is None or read_options.user is None:
            raise UsageError("give FILE and PHRASE, or --store and --user")
        explain_stored(store, read_options.user, file or "", note, as_json)
        return
    if note is not None or as_json or (store is not None and not Path(file).exists()):
        raise UsageError("with --store, give no FILE, and put several words in quotes")
    from memcomp.archives import read_one
    from memcomp.compiler.explanation import explain

    conversation = read_one(file, read_options)
    with _compiler(compile_options, tokenizer, front_end_options, model, model_options) as compiler:
        story = explain(phrase, conversation, compiler.compress(conversation))
    if not story:
        raise MemcompError(f"{phrase!r} is neither in {file} nor in its notes; try fewer words")
    print_result(story)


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
        redact_secrets=front_end.redact_secrets,
        redact_contacts=front_end.redact_contacts,
        policy=front_end.policy,
        as_of=front_end.as_of,
    )


def _warn_if_empty(result: "EngineResult", name: str) -> None:
    compiled = result.compiled
    if compiled and not compiled.selected:
        cause = "is worth keeping" if compiled.solver.status == "all_fit" else "fits the budget"
        logger.warning("the memory is empty: nothing in %s %s", name, cause)
    elif not result.text:
        logger.warning("the memory is empty: nothing in %s is worth keeping and fits", name)


def _emitted(result: "EngineResult", emit: Emit) -> str:
    from memcomp.ir.text import print_memory

    if emit is Emit.remarks:
        return "\n".join(
            f"{step.name} {remark}" for step in result.trace for remark in step.remarks
        )
    if emit is Emit.memory or result.compiled is None:
        return result.text
    return print_memory(result.compiled.ir if emit is Emit.ir else result.compiled.raw_ir)


def _as_json(result: "EngineResult") -> str:
    import msgspec

    names = ("text", "tokens", "source_tokens", "budget_tokens", "compression_ratio")
    record = {name: getattr(result, name) for name in (*names, "engine", "tokenizer", "trace")}
    for name in ("profile", "open_items"):
        record[name] = getattr(result.compiled, name) if result.compiled else ()
    return msgspec.json.encode(record | {"model_counts": result.model_counts}).decode()


def print_result(text: str) -> None:
    sys.stdout.buffer.write(_encoded(text))


def _encoded(text: str) -> bytes:
    """UTF-8 whatever the locale, so that a pipe never fails on a name."""
    return text.encode() + b"\n" if text else b""
