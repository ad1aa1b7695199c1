"""The model stage's flags: those of any command that takes --model, and those of a job."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

import typer

from memcomp.cli.flag_groups import flag_group
from memcomp.errors import UsageError
from memcomp.llm.options import ModelOptions
from memcomp.workflows.model_job import ModelJob

_USUAL = ModelOptions()


def _flag(help_text: str, metavar: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=help_text)


ModelName = Annotated[
    str | None,
    _flag("A language model that adds notes and summaries. It runs in vLLM by default.", "NAME"),
]
EngineArguments = Annotated[
    list[str] | None, _flag("A vLLM engine argument, as in dtype=half. Repeatable.", "NAME=VALUE")
]


def _model_options(
    base_url: Annotated[
        str | None, _flag("Use the model of this OpenAI-compatible server.", "URL")
    ] = None,
    api_key_env: Annotated[
        str, _flag("The environment variable that holds the server's key.", "NAME")
    ] = _USUAL.api_key_env,
    concurrency: Annotated[
        int, _flag("Requests to the server at one time.", "N")
    ] = _USUAL.concurrency,
    request_timeout: Annotated[
        float, _flag("How long the server may take over one request.", "SECONDS")
    ] = _USUAL.timeout_s,
    request_arg: Annotated[
        list[str] | None,
        _flag("A field of each request; null removes it. Repeatable.", "NAME=VALUE"),
    ] = None,
    batch_dir: Annotated[
        str | None, _flag("Ask the model through batch files in this folder.", "DIR")
    ] = None,
    tensor_parallel: Annotated[int, _flag("GPUs that share one vLLM engine.", "N")] = 1,
    engine_arg: EngineArguments = None,
    model_tokenizer: Annotated[
        str | None, _flag("Sizes the windows.  [default: the model's own]", "NAME")
    ] = None,
    context_tokens: Annotated[
        int | None, _flag("The model's context length.  [default: as it reports]", "N")
    ] = None,
    window_tokens: Annotated[
        int, _flag("How much of a conversation one call reads.", "N")
    ] = _USUAL.window_tokens,
    attempts: Annotated[
        int | None, _flag("Tries before a window falls back.  [default: 3; batch files: 2]", "N")
    ] = None,
    summaries: Annotated[bool, _flag("Ask for summaries as well as notes.")] = True,
    rewrite: Annotated[bool, _flag("Have the model rewrite the memory to the budget.")] = False,
    model_cache: Annotated[bool, _flag("Keep the model's replies, and reuse them.")] = True,
    model_cache_dir: Annotated[
        str | None,
        _flag("A folder or s3:// that runs share.  [default: within --out or --store]", "DIR"),
    ] = None,
) -> ModelOptions:
    return ModelOptions(
        base_url=base_url,
        api_key_env=api_key_env,
        concurrency=concurrency,
        timeout_s=request_timeout,
        request_args=parse_assignments(request_arg, "--request-arg"),
        batch_dir=batch_dir,
        tensor_parallel=tensor_parallel,
        engine_args=parse_assignments(engine_arg, "--engine-arg"),
        tokenizer=model_tokenizer,
        context_tokens=context_tokens,
        window_tokens=window_tokens,
        attempts=attempts,
        summaries=summaries,
        rewrite=rewrite,
        cache=model_cache,
        cache_dir=model_cache_dir,
    )


def _job_settings(
    gpus: Annotated[
        float | None, _flag("GPUs for each vLLM worker.  [default: --tensor-parallel]", "N")
    ] = None,
    accelerator_type: Annotated[
        str | None, _flag("The kind of GPU, as Ray names it: L4, A100, H100.", "TYPE")
    ] = None,
    min_workers: Annotated[int | None, _flag("Model workers to start.  [default: 1]", "N")] = None,
    max_workers: Annotated[
        int | None, _flag("The pool's limit.  [default: as many as there are GPUs for]", "N")
    ] = None,
    max_fallback_rate: Annotated[
        float | None,
        _flag("Exit 1 if a larger share of windows falls back.  [default: 0.5]", "RATE"),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the model calls and tokens that are needed.")
    ] = False,
) -> dict[str, Any]:
    settings = {
        "gpus": gpus,
        "accelerator_type": accelerator_type,
        "min_workers": min_workers,
        "max_workers": max_workers,
        "max_fallback_rate": max_fallback_rate,
        "dry_run": dry_run or None,
    }
    return {name: value for name, value in settings.items() if value is not None}


def require_model(name: str | None, options: ModelOptions) -> None:
    """Without this, a forgotten --model would quietly give the embedded compiler's memory."""
    if name is None and options != _USUAL:
        raise UsageError("the model stage's flags need --model")


def model_job(
    name: str | None, options: ModelOptions, settings: Mapping[str, Any]
) -> ModelJob | None:
    require_model(name, options)
    if name is None and settings:
        raise UsageError(f"--{next(iter(settings)).replace('_', '-')} needs --model")
    return None if name is None else ModelJob(name, options, **settings)


def parse_assignments(assignments: list[str] | None, flag: str) -> dict[str, Any]:
    """A value is read as JSON if it is JSON, and else as text."""
    parsed = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals or not name.strip():
            raise UsageError(f"{flag} takes NAME=VALUE")
        try:
            typed = json.loads(value.lower() if value in ("True", "False") else value)
        except ValueError:
            typed = value
        parsed[name.strip().lstrip("-").replace("-", "_")] = typed
    return parsed


with_model_options = flag_group("model_options", _model_options)
with_model_job_settings = flag_group("model_job_settings", _job_settings)
# For the commands that ask a model for something other than notes.
with_backend_options = flag_group(
    "model_options", _model_options, without=("window_tokens", "summaries", "rewrite")
)
with_pool_settings = flag_group(
    "model_job_settings", _job_settings, without=("max_fallback_rate", "dry_run")
)
with_evaluated_model_settings = flag_group(
    "model_job_settings", _job_settings, without=("dry_run",)
)
