"""`memcomp vectors`: export a memory as a local model's input vectors, and chat on from them."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from memcomp.cli.model_options import EngineArguments, parse_assignments
from memcomp.errors import InputError

logger = logging.getLogger(__name__)

vectors_app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="""Resume a chat from a memory's vectors, with a model that runs in vLLM.

    \b
    Example:
      memcomp compile chat.json | memcomp vectors export - --model M --out ada.vec
      memcomp vectors chat ada.vec "Where do I live?" --model M
    """,
)

Model = Annotated[str, typer.Option(metavar="NAME", help="A Hugging Face name or folder.")]


@vectors_app.command("export")
def export_command(
    memory: Annotated[Path, typer.Argument(help="A memory's text, or - for standard input.")],
    model: Model,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The vector file to write.")],
    pool: Annotated[int, typer.Option(metavar="N", help="Average each N tokens' vectors.")] = 1,
) -> None:
    """Write a memory as a model's input vectors, beside its text.

    \b
    Example:
      memcomp vectors export memory.txt --model Qwen/Qwen2.5-7B-Instruct --out ada.vec
    """
    from memcomp.llm.vector_resume import export_vectors

    size = export_vectors(_read_text(memory), model, out, pool=pool)
    logger.info("wrote %s bytes to %s", f"{size:,}", out)


@vectors_app.command("chat")
def chat_command(
    file: Annotated[Path, typer.Argument(help="A vector file.")],
    message: Annotated[str, typer.Argument(help="What the user says next.")],
    model: Model,
    text: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The memory's text, for when none of the file loads."),
    ] = None,
    max_tokens: Annotated[int, typer.Option(metavar="N", min=1, help="The reply's limit.")] = 256,
    engine_arg: EngineArguments = None,
) -> None:
    """Print the model's reply, from the vectors or, if they do not load, from the text.

    \b
    Example:
      memcomp vectors chat ada.vec "Where do I live?" --model Qwen/Qwen2.5-7B-Instruct
    """
    from memcomp.llm.vector_resume import VectorChat

    spare = _read_text(text) if text else None
    with VectorChat(model, {"engine_args": parse_assignments(engine_arg, "--engine-arg")}) as chat:
        messages = [{"role": "user", "content": message}]
        print(chat.reply(file, messages, text=spare, max_tokens=max_tokens).text)


def _read_text(path: Path) -> str:
    try:
        return (sys.stdin.buffer.read() if path == Path("-") else path.read_bytes()).decode(
            "utf-8-sig"
        )
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
