"""The front end that asks a language model for notes and summaries."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from memcomp.llm.options import ModelOptions
from memcomp.policy import Policy

if TYPE_CHECKING:
    from memcomp.frontend.model.front_end import ModelFrontEnd

__all__ = ["ModelOptions", "draft_budget", "open_front_end"]


def open_front_end(
    model_name: str,
    options: ModelOptions | Mapping[str, Any] | None = None,
    policy: Policy | None = None,
) -> "ModelFrontEnd":
    """Look the model up. Its engine loads at the first call that the cache cannot answer."""
    from memcomp.frontend.model.front_end import ModelFrontEnd
    from memcomp.llm.client import ModelClient
    from memcomp.llm.profile import resolve_model
    from memcomp.llm.vllm_engine import require_vllm

    settings = ModelOptions.coerce(options)
    if settings.backend == "vllm":
        require_vllm()
    return ModelFrontEnd(ModelClient(resolve_model(model_name, settings)), policy)


def draft_budget(budget_tokens: int) -> int:
    """The budget at which to compile a memory that the model then rewrites to `budget_tokens`."""
    return budget_tokens * 3 // 2
