"""Reads a model's input embeddings from its weights, without loading the model."""

import hashlib
import json
from pathlib import Path
from typing import Any

from memcomp.errors import UsageError
from memcomp.llm.profile import locate_model

_TABLE_NAMES = ("embed_tokens.weight", "wte.weight", "embed_in.weight", "word_embeddings.weight")
_SINGLE, _INDEX = "model.safetensors", "model.safetensors.index.json"
_DIGESTED_ROWS = 256


def load_embedding_table(model: str, revision: str | None = None) -> Any:
    """A torch tensor with a row for each token. Only the file that holds it is downloaded."""
    from safetensors import safe_open

    config = json.loads(locate_model(model, revision)[0].read_bytes())
    if str(config.get("model_type")).startswith("gemma"):
        raise UsageError(f"{model} scales its embeddings, which vector files do not support")
    weights = _fetch(model, _SINGLE, revision)
    if weights is None and (index := _fetch(model, _INDEX, revision)):
        files = json.loads(index.read_bytes())["weight_map"]
        holder = next((files[name] for name in files if name.endswith(_TABLE_NAMES)), None)
        weights = _fetch(model, holder, revision) if holder else None
    if weights:
        with safe_open(weights, "pt") as tensors:
            for name in tensors.keys():  # noqa: SIM118 - it is not a mapping
                if name.endswith(_TABLE_NAMES):
                    return tensors.get_tensor(name)
    raise UsageError(f"no input embeddings were found in the safetensors weights of {model}")


def digest_table(table: Any) -> str:
    """Tells this model's vectors from those of another, or of a fine-tuned copy."""
    sample = table[:: max(1, len(table) // _DIGESTED_ROWS)].float().numpy()
    return hashlib.sha256(sample.tobytes()).hexdigest()[:16]


def _fetch(model: str, name: str, revision: str | None) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    if Path(model).is_dir():
        return Path(model, name) if Path(model, name).is_file() else None
    try:
        return Path(hf_hub_download(model, name, revision=revision))
    except EntryNotFoundError:
        return None
