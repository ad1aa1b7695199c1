"""The flags that the store's commands share."""

import logging
from typing import TYPE_CHECKING, Annotated

import typer

from memcomp.cli.flag_groups import flag_group
from memcomp.errors import MemcompError, UsageError

if TYPE_CHECKING:
    from memcomp.llm.embeddings import Embedder
    from memcomp.store.memories.memory_store import MemoryStore

StorePath = Annotated[
    str, typer.Option("--store", metavar="DIR", help="The memory store: a folder or s3://.")
]
UserId = Annotated[str, typer.Option("--user", metavar="ID", help="Whose memory.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DeferPurge = Annotated[
    bool, typer.Option("--defer-purge", help="Leave the old files to `store vacuum`.")
]

logger = logging.getLogger(__name__)


def _embedder(
    embedder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A Hugging Face model or folder with an ONNX encoder, a server's model, or none."
            "  [default: MiniLM; to read, the store's own]",
        ),
    ] = None,
    embedder_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Embed with this OpenAI-compatible server.")
    ] = None,
    embedder_key_env: Annotated[
        str, typer.Option(metavar="NAME", help="The environment variable that holds its key.")
    ] = "OPENAI_API_KEY",
) -> "Embedder | str | None":
    if embedder_url is None:
        return embedder
    if not embedder:
        raise UsageError("--embedder-url needs --embedder, the name of the server's model")
    from memcomp.llm.embeddings import EndpointEmbedder

    return EndpointEmbedder(embedder, embedder_url, embedder_key_env)


with_embedder = flag_group("chosen_embedder", _embedder)


def open_store(location: str, embedder: "Embedder | str | None" = None) -> "MemoryStore":
    from memcomp.store.memories.memory_store import MemoryStore

    return MemoryStore(location, embedder=embedder)


def report_purge(done: str, is_purged: bool, is_deferred: bool) -> None:
    if is_purged:
        logger.info("%s; earlier versions are purged", done)
    elif is_deferred:
        logger.info("%s; the old files stay until `memcomp store vacuum`", done)
    else:
        raise MemcompError(
            f"{done}, but the old files stay while another run is in flight: that run purges "
            "them when it ends, and so does `memcomp store vacuum`"
        )


def print_json(value: object) -> None:
    import msgspec

    print(msgspec.json.encode(value).decode())
