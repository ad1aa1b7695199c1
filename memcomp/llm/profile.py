"""What must be known of a model before it is asked anything: its tokenizer and its context."""

import hashlib
import json
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from memcomp.errors import UsageError
from memcomp.llm.chat import ModelFailure, Reply, Request
from memcomp.llm.kept_replies import open_kept_replies
from memcomp.llm.options import ModelOptions
from memcomp.llm.reply_cache import named_cache_dir
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.tokens import Tokenizer, TokenizerUnavailable, load_tokenizer

# No request needs more, and a shorter context leaves vLLM more room for its batch.
MAX_CONTEXT_TOKENS = 16_384
# The markers and default text that a chat template puts around two messages, at most.
TEMPLATE_TOKENS = 64
_USUAL_TEMPLATE_TOKENS = 12
_SERVERS = "servers"

logger = logging.getLogger(__name__)


class TokenEstimate:
    """Stands in where a model's tokenizer cannot be had. It is close for English prose."""

    name = "estimate"
    _PIECE = re.compile(r"[A-Za-z]{1,11}(?:'[a-z]{1,2})?|\d{1,2}|[\u00c0-\u052f]{1,2}|\n|\S")

    def count(self, text: str) -> int:
        return len(self._PIECE.findall(text))

    def count_each(self, texts: Iterable[str]) -> list[int]:
        return [self.count(text) for text in texts]


@dataclass(frozen=True, slots=True)
class ModelProfile:
    """Resolved once, on the driver, so that every worker cuts the same windows."""

    name: str
    options: ModelOptions
    tokenizer: Tokenizer
    context_tokens: int
    revision: str = ""
    served_context_tokens: int | None = None
    shelf: ReplyShelf | None = None

    @property
    def full_context_tokens(self) -> int | None:
        """All that a served model can hold, thoughts included, if that is known."""
        return self.options.context_tokens or self.served_context_tokens

    @property
    def identity(self) -> str:
        """Changes with whatever, besides the request, changes a reply."""
        engine = self.options.engine_args
        parts = [
            self.name,
            self.revision,
            self.options.base_url,
            dict(self.options.request_args),
            {name: engine[name] for name in _ARGUMENTS_THAT_CHANGE_REPLIES if name in engine},
        ]
        return _digest(parts)

    def prompt_tokens(self, request: Request) -> int:
        counts = self.tokenizer.count_each([request.instructions, request.data])
        return sum(counts) + _USUAL_TEMPLATE_TOKENS


_ARGUMENTS_THAT_CHANGE_REPLIES = (
    "dtype",
    "hf_overrides",
    "kv_cache_dtype",
    "quantization",
    "structured_outputs_config",
    "tokenizer",
)


def resolve_model(
    name: str, options: ModelOptions, *, offline_ok: bool = False, shelf: ReplyShelf | None = None
) -> ModelProfile:
    """Look a model up without loading it. With batch files nothing is downloaded.

    Replies will be kept on the `shelf`, unless the user has named a cache.
    """
    if not name.strip():
        raise UsageError("the model's name is empty")
    # Workers have another working directory and environment.
    options = replace(
        options,
        batch_dir=None
        if options.batch_dir is None
        else Path(options.batch_dir).expanduser().absolute(),
        cache_dir=named_cache_dir(options),
    )
    named = load_tokenizer(options.tokenizer) if options.tokenizer else None
    if options.backend == "batch":
        context = options.context_tokens or MAX_CONTEXT_TOKENS
        return ModelProfile(name, options, named or TokenEstimate(), context)
    if options.backend == "server":
        source, served_context = _describe_served(name, options, offline_ok, shelf)
        context = options.context_tokens or min(served_context or 8192, MAX_CONTEXT_TOKENS)
        tokenizer = named or _served_tokenizer(source)
        return ModelProfile(name, options, tokenizer, context, source, served_context, shelf)
    engine = options.engine_args
    name = str(Path(name).resolve()) if Path(name).is_dir() else name
    config, revision = locate_model(name, engine.get("revision"))
    limit = engine.get("max_model_len")
    context = options.context_tokens or (limit if isinstance(limit, int) and limit > 0 else 0)
    context = context or min(_trained_context(config), MAX_CONTEXT_TOKENS)
    tokenizer = named or load_tokenizer(engine.get("tokenizer", name))
    return ModelProfile(name, options, tokenizer, context, revision, shelf=shelf)


def locate_model(name: str, revision: str | None = None) -> tuple[Path, str]:
    """A model's config.json, and its commit on the Hub or a stamp of its folder."""
    folder = Path(name)
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise UsageError(f"{folder} is not a Hugging Face model: it has no config.json")
        files = sorted(file for file in folder.iterdir() if file.is_file())
        stamps = [(file.name, file.stat().st_size, int(file.stat().st_mtime)) for file in files]
        return folder / "config.json", _digest(stamps)
    from huggingface_hub import hf_hub_download

    try:
        config = Path(hf_hub_download(name, "config.json", revision=revision))
    except Exception as error:  # the Hub's client and its HTTP library each have their own
        raise UsageError(
            f"model {name!r} is neither a folder nor a Hugging Face model that can be downloaded "
            f"({type(error).__name__}); for a model behind an API, add --base-url or --batch-dir"
        ) from error
    return config, config.parent.name


def keep_description(profile: ModelProfile) -> None:
    """Keep what the server said of its model, so that a rerun from kept replies needs no server."""
    options, context = profile.options, profile.served_context_tokens
    if options.base_url and (kept := open_kept_replies(options, profile.shelf, _SERVERS)):
        key = _digest([profile.name, options.base_url])
        if kept.get(key) != (described := Reply(profile.revision, "stop", context or 0)):
            kept.put(key, described)


def _describe_served(
    name: str, options: ModelOptions, offline_ok: bool, shelf: ReplyShelf | None
) -> tuple[str, int | None]:
    """What the server says of its model, or else what it last said."""
    from memcomp.llm.server import describe_served_model

    try:
        return describe_served_model(name, options, may_load=not offline_ok)
    except ModelFailure:
        kept = open_kept_replies(options, shelf, _SERVERS, read_only=True)
        if kept and (described := kept.get(_digest([name, options.base_url]))):
            return described.text, described.prompt_tokens or None
        if offline_ok:
            return name, None
        raise


def _trained_context(config_file: Path) -> int:
    config = json.loads(config_file.read_bytes())
    config = config.get("text_config") or config
    return int(config.get("max_position_embeddings") or config.get("n_positions") or 4096)


def _served_tokenizer(name: str) -> Tokenizer:
    from tiktoken.model import encoding_name_for_model

    try:
        if re.fullmatch(r"[\w.-]+/[\w.-]+", name) or (Path(name) / "tokenizer.json").is_file():
            return load_tokenizer(name)
        return load_tokenizer(encoding_name_for_model(name))
    except (KeyError, TokenizerUnavailable):
        logger.warning(
            "no tokenizer was found for %s, so windows are sized by an estimate; "
            "--model-tokenizer names one",
            name,
        )
        return TokenEstimate()


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]
