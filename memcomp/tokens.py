"""The tokenizers in which budgets are counted: tiktoken's encodings and Hugging Face's."""

import functools
import json
import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol

import tiktoken
from tiktoken_ext import openai_public

from memcomp.deadline import call_within
from memcomp.errors import MemcompError, UsageError

AUTO = "auto"
AUTO_WAIT_S = 10.0
NAMED_WAIT_S = 120.0

_PREFERRED = "o200k_base"
_GPT2 = "gpt2"
_GPT2_REPOSITORY = "openai-community/gpt2"
# tiktoken's regex gives up on about a million spaces, and `encode_ordinary` then panics
# (tiktoken#15). No text of this length can get there.
_SAFE_CHARS = 50_000

logger = logging.getLogger(__name__)


class TokenizerUnavailable(MemcompError):
    """A tokenizer's vocabulary is not on this machine and cannot be downloaded."""


class Tokenizer(Protocol):
    """Counts tokens. Special tokens in a text count as the plain text that they are.

    A tokenizer pickles with its vocabulary, so a worker that is sent one downloads nothing.
    """

    @property
    def name(self) -> str:
        """The resolved name, which loads the same tokenizer again."""

    def count(self, text: str) -> int: ...

    def count_each(self, texts: Iterable[str]) -> list[int]: ...


class _TiktokenTokenizer:
    def __init__(self, name: str, pattern: str, ranks: dict[bytes, int]) -> None:
        self.name = name
        self._definition = (name, pattern, ranks)
        self._encoding = tiktoken.Encoding(
            name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._definition

    def count(self, text: str) -> int:
        if len(text) <= _SAFE_CHARS:
            return len(self._encoding.encode_ordinary(text))
        try:
            return len(self._encoding.encode(text, disallowed_special=()))
        except ValueError:  # the whole has no count, so its pieces' counts stand in
            starts = range(0, len(text), _SAFE_CHARS)
            return sum(self.count(text[start : start + _SAFE_CHARS]) for start in starts)

    def count_each(self, texts: Iterable[str]) -> list[int]:
        # tiktoken's own batch call starts a thread pool, which costs more than short texts do.
        encode = self._encoding.encode_ordinary
        return [len(encode(t)) if len(t) <= _SAFE_CHARS else self.count(t) for t in texts]


class _HuggingFaceTokenizer:
    def __init__(self, name: str, definition: str) -> None:
        self.name = name
        self._definition = (name, definition)
        self._encode = hugging_face_encoder(definition, plain=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._definition

    def count(self, text: str) -> int:
        return len(self._encode(text))

    def count_each(self, texts: Iterable[str]) -> list[int]:
        return [self.count(text) for text in texts]


def hugging_face_encoder(
    definition: str, *, plain: bool = False, most_tokens: int | None = None
) -> Callable[[str], list[int]]:
    """The token ids of a text, by the content of a tokenizer.json, whatever it would cut or pad.

    `plain` adds no special tokens, and reads those in a text as the characters that they are.
    """
    import tokenizers

    library: Any = tokenizers  # vLLM holds it at 0.x, and 1.0 has other calls
    tokenizer = library.Tokenizer.from_str(definition)
    options: dict[str, Any] = {"add_special_tokens": not plain}
    if library.__version__.startswith("0."):
        tokenizer.no_padding()
        tokenizer.no_truncation()
        if most_tokens:
            tokenizer.enable_truncation(most_tokens)
        tokenizer.encode_special_tokens = plain
    else:
        tokenizer.padding = None
        tokenizer.truncation = library.Truncation(most_tokens) if most_tokens else None
        tokenizer = tokenizer.compile()
        options["encode_special_tokens"] = plain

    def encode(text: str) -> list[int]:
        if not text.isascii():  # a lone surrogate is not text to the Rust side
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        ids: list[int] = tokenizer.encode(text, **options).ids
        return ids

    return encode


def load_tokenizer(name: str = AUTO) -> Tokenizer:
    """Load a tiktoken encoding, or a Hugging Face tokenizer by name or folder, once a process.

    `auto` is `o200k_base`, or `gpt2` with a warning where that cannot be had within seconds.
    A tokenizer that is named never falls back.
    """
    if name == AUTO:
        return _load_auto()
    if name in openai_public.ENCODING_CONSTRUCTORS:
        return _loaded.get(name) or _load_encoding(name, NAMED_WAIT_S)
    path = Path(name).expanduser()
    if name and path.exists():
        return _load_saved(path.resolve())
    return _load_published(name)


_loaded: dict[str, Tokenizer] = {}


@functools.cache
def _load_auto() -> Tokenizer:
    try:
        return _loaded.get(_PREFERRED) or _load_encoding(_PREFERRED, AUTO_WAIT_S)
    except TokenizerUnavailable as unavailable:
        try:
            tokenizer = load_tokenizer(_GPT2)
        except TokenizerUnavailable:
            raise TokenizerUnavailable(
                f"{unavailable}; its stand-in, {_GPT2_REPOSITORY}, cannot be downloaded either"
            ) from None
    logger.warning("%s cannot be downloaded, so tokens are counted with %s", _PREFERRED, _GPT2)
    return tokenizer


def _load_encoding(name: str, wait_s: float) -> Tokenizer:
    # `tiktoken.get_encoding` would hold its lock for as long as a download hangs.
    build = _define_gpt2 if name == _GPT2 else openai_public.ENCODING_CONSTRUCTORS[name]
    try:
        definition = call_within(wait_s, build)
    except Exception as error:  # each HTTP client has its own family of errors
        raise TokenizerUnavailable(
            f"the {name} vocabulary cannot be downloaded ({type(error).__name__}): point "
            "TIKTOKEN_CACHE_DIR at a copy, or give --tokenizer a Hugging Face name or folder"
        ) from error
    _loaded[name] = _TiktokenTokenizer(name, definition["pat_str"], definition["mergeable_ranks"])
    return _loaded[name]


def _define_gpt2() -> dict[str, Any]:
    """tiktoken's GPT-2 encoding, from the Hub's copy of its vocabulary or else from OpenAI's."""
    try:
        vocabulary = json.loads(_hub_file(_GPT2_REPOSITORY, "vocab.json").read_bytes())
    except Exception:
        return dict(openai_public.ENCODING_CONSTRUCTORS[_GPT2]())
    # GPT-2 spells a visible byte as itself, and the others, in order, as characters from 256 up.
    hidden = [byte for byte in range(256) if byte == 32 or not chr(byte).isprintable()]
    unspell = {256 + position: byte for position, byte in enumerate(hidden)}
    del vocabulary[openai_public.ENDOFTEXT]
    ranks = {token.translate(unspell).encode("latin-1"): rank for token, rank in vocabulary.items()}
    return {"pat_str": openai_public.r50k_pat_str, "mergeable_ranks": ranks}


@functools.cache
def _load_saved(path: Path) -> Tokenizer:
    file = path / "tokenizer.json" if path.is_dir() else path
    try:
        return _HuggingFaceTokenizer(str(path), file.read_text(encoding="utf-8"))
    except Exception as error:  # the tokenizers library raises plain Exception
        raise UsageError(f"{file} is not a Hugging Face tokenizer: {error}") from error


@functools.cache
def _load_published(name: str) -> Tokenizer:
    try:
        file = call_within(NAMED_WAIT_S, lambda: _hub_file(name, "tokenizer.json"))
    except Exception as error:
        raise TokenizerUnavailable(
            f"tokenizer {name!r} is neither a tiktoken encoding "
            f"({', '.join(openai_public.ENCODING_CONSTRUCTORS)}), nor a folder, nor a Hugging Face "
            f"model whose tokenizer.json can be downloaded ({type(error).__name__})"
        ) from error
    return _HuggingFaceTokenizer(name, file.read_text(encoding="utf-8"))


def _hub_file(repository: str, filename: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, filename)
    return Path(cached if isinstance(cached, str) else hf_hub_download(repository, filename))
