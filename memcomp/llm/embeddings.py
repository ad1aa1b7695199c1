"""Texts to vectors: a sentence encoder in onnxruntime, or an OpenAI-compatible endpoint."""

import functools
import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from memcomp.deadline import call_within
from memcomp.errors import MemcompError, UsageError
from memcomp.llm.options import ModelOptions
from memcomp.tokens import hugging_face_encoder

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
NO_EMBEDDER = "none"
ENDPOINT_PREFIX = "endpoint:"

_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_DOWNLOAD_WAIT_S = 120.0
_MOST_TOKENS = 128
_MOST_CHARACTERS = 2000
_BATCH = 32
_REQUEST_TEXTS = 128

Vectors = NDArray[np.float32]

logger = logging.getLogger(__name__)


class EmbedderUnavailable(MemcompError):
    """The embedder cannot be downloaded, loaded or reached."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored beside its vectors. Those under another name are never compared with them."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text. There is always at least one."""


@dataclass(frozen=True, slots=True)
class OnnxEmbedder:
    """A mean-pooled encoder, by its Hugging Face name or folder. It loads once a process."""

    name: str = DEFAULT_EMBEDDER

    def embed(self, texts: Sequence[str]) -> Vectors:
        encode, session = _load(self.name)
        wanted = [each.name for each in session.get_inputs()]
        encoded = [encode(text[:_MOST_CHARACTERS]) for text in texts]
        by_length = sorted(range(len(texts)), key=lambda at: len(encoded[at]))
        pooled = []
        for start in range(0, len(texts), _BATCH):
            batch = [encoded[at] for at in by_length[start : start + _BATCH]]
            ids = np.zeros((len(batch), len(batch[-1])), np.int64)
            mask = np.zeros_like(ids)
            for row, tokens in enumerate(batch):
                ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            states = session.run(None, {name: inputs[name] for name in wanted})[0]
            pooled.append((states * mask[:, :, None]).sum(1) / mask.sum(1)[:, None])
        return np.asarray(np.concatenate(pooled)[np.argsort(by_length)], np.float32)


@dataclass(frozen=True, slots=True)
class EndpointEmbedder:
    """`api_key_env` names the environment variable that holds the key."""

    model: str
    base_url: str
    api_key_env: str = "OPENAI_API_KEY"

    def __post_init__(self) -> None:
        ModelOptions(base_url=self.base_url, api_key_env=self.api_key_env)  # refuses secrets

    @property
    def name(self) -> str:
        return ENDPOINT_PREFIX + self.model

    def embed(self, texts: Sequence[str]) -> Vectors:
        import openai

        client = _connect(self.base_url, os.environ.get(self.api_key_env, "").strip() or "none")
        rows: list[list[float]] = []
        try:
            for start in range(0, len(texts), _REQUEST_TEXTS):
                batch = [text[:_MOST_CHARACTERS] for text in texts[start : start + _REQUEST_TEXTS]]
                reply = client.embeddings.create(
                    model=self.model, input=batch, encoding_format="float"
                )
                rows += [item.embedding for item in sorted(reply.data, key=lambda item: item.index)]
            vectors = np.array(rows, np.float32)
            if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
                raise ValueError
        except openai.APIStatusError as error:  # its text may quote the key or the input
            raise self._failure(f"answered with status {error.status_code}") from None
        except openai.APIConnectionError:
            raise self._failure("cannot be reached") from None
        except (openai.APIError, AttributeError, TypeError, ValueError):
            raise self._failure("did not give one vector for each text") from None
        return vectors

    def _failure(self, what: str) -> EmbedderUnavailable:
        return EmbedderUnavailable(f"the embedding server at {self.base_url} {what}")


def open_embedder(name: str = DEFAULT_EMBEDDER) -> Embedder | None:
    """None for `none`, and with a warning for the default where it cannot be downloaded."""
    if name == NO_EMBEDDER:
        return None
    if name == DEFAULT_EMBEDDER:
        return _open_default()
    if not name or name.startswith(ENDPOINT_PREFIX):
        raise UsageError(f"the embedder {name!r} needs its server's URL, or is misspelt")
    folder = Path(name).expanduser()
    embedder = OnnxEmbedder(str(folder.resolve()) if folder.is_dir() else name)
    _load(embedder.name)
    return embedder


@functools.cache
def _open_default() -> Embedder | None:
    try:
        _load(DEFAULT_EMBEDDER)
    except EmbedderUnavailable as error:
        logger.warning("%s; going on without vectors, so recall matches words only", error)
        return None
    return OnnxEmbedder()


@functools.cache
def _connect(base_url: str, key: str) -> Any:
    import openai

    return openai.OpenAI(base_url=base_url, api_key=key, timeout=120, max_retries=4)


def locate_encoder(name: str) -> tuple[Path, Path]:
    """Its tokenizer.json and its ONNX file, downloaded if need be."""
    try:
        vocabulary, model = call_within(
            _DOWNLOAD_WAIT_S, lambda: (_find(name, ["tokenizer.json"]), _find(name, _MODEL_FILES))
        )
    except Exception as error:  # the Hub's errors share no class
        raise _unloadable(name, error) from error
    return Path(vocabulary), Path(model)


def open_session(model: Path | bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # a task has one CPU
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@functools.cache
def _load(name: str) -> tuple[Callable[[str], list[int]], Any]:
    vocabulary, model = locate_encoder(name)
    try:
        definition = vocabulary.read_text(encoding="utf-8")
        return hugging_face_encoder(definition, most_tokens=_MOST_TOKENS), open_session(model)
    except Exception as error:  # nor do the tokenizer's and onnxruntime's
        raise _unloadable(name, error) from error


def _unloadable(name: str, error: Exception) -> EmbedderUnavailable:
    return EmbedderUnavailable(
        f"the embedder {name} cannot be loaded ({type(error).__name__}): give --embedder a "
        "Hugging Face model or folder with tokenizer.json and onnx/model.onnx, or none"
    )


def _find(name: str, files: Sequence[str]) -> str:
    """The first of `files` that the folder, the Hub's cache or else the Hub has."""
    if Path(name).is_dir():
        return next(str(Path(name, file)) for file in files if Path(name, file).is_file())
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    for file in files:
        try:
            cached = try_to_load_from_cache(name, file)
            if cached is None or isinstance(cached, str):  # else the Hub is known to lack it
                return cached or hf_hub_download(name, file)
        except LocalEntryNotFoundError:  # the Hub cannot be reached
            raise
        except EntryNotFoundError:
            continue
    raise FileNotFoundError(files[0])
