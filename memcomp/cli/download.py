"""`memcomp download`: tokenizers and models, ahead of time."""

import logging
import os
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

logger = logging.getLogger(__name__)


def _names(help_text: str, default: str = "") -> Any:
    usual = f"  [default: {default}]" if default else ""
    return typer.Option(metavar="NAME", help=f"{help_text} Repeatable.{usual}")


def download_command(
    to: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A folder to copy elsewhere.  [default: the usual caches]"
        ),
    ] = None,
    tokenizer: Annotated[list[str] | None, _names("A tokenizer.", "auto")] = None,
    embedder: Annotated[list[str] | None, _names("An embedder besides MiniLM.")] = None,
    model: Annotated[list[str] | None, _names("A Hugging Face model, with its weights.")] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The model is served here, so it is skipped.")
    ] = None,
    embedder_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The same for the embedder.")
    ] = None,
) -> None:
    """Fetch what later runs need, and print the variables that make them run offline.

    It fetches MiniLM and, without flags, the tokenizer, embedder and model of the settings.

    \b
    Examples:
      memcomp download --to offline/ > offline.sh
      memcomp download --to offline/ --tokenizer cl100k_base --model Qwen/Qwen2.5-7B-Instruct
    """
    from memcomp.llm.embeddings import DEFAULT_EMBEDDER, NO_EMBEDDER
    from memcomp.tokens import AUTO, load_tokenizer
    from memcomp.workflows.download import download_embedder, download_model, use_folder

    tokenizers, variables = tokenizer or [AUTO], {}
    if to is not None:
        variables = use_folder(to.expanduser().resolve(), tokenizers)
    elif not os.environ.get("TIKTOKEN_CACHE_DIR"):
        logger.warning("without --to, tiktoken keeps its vocabularies in a temporary folder")
    for name in tokenizers:
        logger.info("the tokenizer %s is ready", load_tokenizer(name).name)
    # The front end uses MiniLM, whichever embedder a store has.
    for name in dict.fromkeys([DEFAULT_EMBEDDER, *(() if embedder_url else embedder or ())]):
        if name != NO_EMBEDDER:
            download_embedder(name)
            logger.info("the embedder %s is ready", name)
    for name in model or ():
        if base_url or Path(name).is_dir():
            logger.info("the model %s is %s", name, "on a server" if base_url else "a folder")
        else:
            logger.info("the model %s is ready: %s MB", name, f"{download_model(name) / 1e6:,.0f}")
    for variable, value in (variables | {"HF_HUB_OFFLINE": "1"}).items():
        print(f"export {variable}={shlex.quote(value)}")
