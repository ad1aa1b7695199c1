"""A job's choice of model, and of the workers that run it."""

from dataclasses import dataclass, field

from memcomp.archives.files.locations import normalize
from memcomp.errors import UsageError
from memcomp.llm.options import ModelOptions
from memcomp.llm.reply_cache import named_cache_dir


@dataclass(frozen=True, slots=True)
class ModelJob:
    """`gpus` is for each worker. Without `max_workers`, a GPU pool may fill the cluster."""

    name: str
    options: ModelOptions = field(default_factory=ModelOptions)
    gpus: float | None = None
    min_workers: int = 1
    max_workers: int | None = None
    accelerator_type: str | None = None
    max_fallback_rate: float = 0.5
    dry_run: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.max_fallback_rate <= 1:
            raise UsageError(f"--max-fallback-rate is from 0 to 1, not {self.max_fallback_rate}")
        if self.min_workers < 1:
            raise UsageError(f"--min-workers must be at least 1, not {self.min_workers}")
        if self.max_workers is not None and self.max_workers < self.min_workers:
            raise UsageError(f"--max-workers must be at least --min-workers, {self.min_workers}")
        if (self.gpus or self.accelerator_type) and self.options.backend != "vllm":
            raise UsageError("--gpus and --accelerator-type are for a model that runs in vLLM")
        if self.gpus is not None and not (0 <= self.gpus <= 1 or float(self.gpus).is_integer()):
            raise UsageError(f"--gpus is a whole number or a share of one GPU, not {self.gpus}")
        if self.gpus is not None and self.gpus < 0:
            raise UsageError(f"--gpus cannot be negative: {self.gpus:g}")
        parallel = self.options.tensor_parallel
        if self.gpus is not None and parallel > 1 and self.gpus < parallel:
            raise UsageError(f"--tensor-parallel {parallel} needs as many --gpus")

    def require_folders_outside(self, store: str) -> None:
        """Nothing may lie in a store that `forget` cannot erase from."""
        cache = named_cache_dir(self.options) if self.options.cache else None
        for flag, folder in (("--batch-dir", self.options.batch_dir), ("--model-cache-dir", cache)):
            if folder and f"{normalize(str(folder))}/".startswith(f"{store}/"):
                raise UsageError(f"{flag} must lie outside the store, as `forget` cannot reach it")
