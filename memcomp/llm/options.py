"""Which back end runs a model, and how the model stage uses it."""

import difflib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal
from urllib.parse import urlsplit

from memcomp.errors import UsageError

BackendKind = Literal["vllm", "server", "batch"]
MIN_WINDOW_TOKENS = 128


@dataclass(frozen=True, slots=True)
class ModelOptions:
    """Settings of the model stage. docs/models.md describes each.

    The model runs in vLLM, unless `base_url` names a server or `batch_dir` a folder. No field
    holds a key: `api_key_env` is the name of the environment variable that does.
    """

    base_url: str | None = None
    api_key_env: str = "OPENAI_API_KEY"
    concurrency: int = 16
    timeout_s: float = 600.0
    request_args: Mapping[str, Any] = field(default_factory=dict)
    batch_dir: str | os.PathLike[str] | None = None
    tensor_parallel: int = 1
    engine_args: Mapping[str, Any] = field(default_factory=dict)
    tokenizer: str | None = None
    context_tokens: int | None = None
    window_tokens: int = 4000
    attempts: int | None = None
    summaries: bool = True
    rewrite: bool = False
    cache: bool = True
    cache_dir: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if self.base_url is not None and self.batch_dir is not None:
            raise UsageError("give either a base URL or a batch folder, not both")
        if self.batch_dir is not None and (not self.batch_dir or "://" in str(self.batch_dir)):
            raise UsageError("the batch folder must be a folder of this machine or a shared mount")
        if self.base_url is not None:
            _check_url(self.base_url)
        if not self.api_key_env.isidentifier() or len(self.api_key_env) > 64:
            # The value may be a key that was pasted by mistake, so it is not repeated.
            raise UsageError("api_key_env takes the name of an environment variable, not a key")
        floors = {"concurrency": 1, "tensor_parallel": 1, "attempts": 1, "context_tokens": 1}
        for name, floor in (floors | {"window_tokens": MIN_WINDOW_TOKENS}).items():
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < floor):
                raise UsageError(
                    f"{name} must be a whole number of at least {floor}, not {value!r}"
                )
        if not self.timeout_s > 0:
            raise UsageError(f"timeout_s must be above 0, not {self.timeout_s}")
        if self.backend != "vllm" and (self.engine_args or self.tensor_parallel > 1):
            raise UsageError("engine arguments and tensor parallelism are for the vLLM back end")
        if self.backend == "vllm" and self.request_args:
            raise UsageError("request arguments are for a server or batch files")
        if "tensor_parallel_size" in self.engine_args:
            raise UsageError("use --tensor-parallel, which also reserves the GPUs")

    @property
    def backend(self) -> BackendKind:
        if self.batch_dir is not None:
            return "batch"
        return "vllm" if self.base_url is None else "server"

    @property
    def max_attempts(self) -> int:
        """With batch files each retry is another round of waiting, so there are fewer."""
        return self.attempts or (2 if self.backend == "batch" else 3)

    @classmethod
    def coerce(cls, given: "ModelOptions | Mapping[str, Any] | None") -> "ModelOptions":
        if isinstance(given, ModelOptions):
            return given
        known = [option.name for option in fields(cls)]
        for name in given or {}:
            if name not in known:
                nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
                raise UsageError(f"unknown model option {name!r}; did you mean {nearest!r}?")
        return cls(**(given or {}))


def _check_url(url: str) -> None:
    """The URL is logged and tracked, so it may carry no secret, and errors do not repeat it."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("the base URL must look like http://localhost:8000/v1")
    if parts.username or parts.password or parts.query:
        raise UsageError(
            "the base URL may hold no password or query: put the key in the environment "
            "variable that --api-key-env names"
        )
