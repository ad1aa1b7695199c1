"""The flags that name a data set, its metrics and its reader, and where an evaluation runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memcomp.cli.compile_options import TokenizerName
from memcomp.cli.flag_groups import flag_group
from memcomp.cli.model_options import parse_assignments
from memcomp.errors import UsageError
from memcomp.llm.options import ModelOptions
from memcomp.workflows.model_job import ModelJob

if TYPE_CHECKING:
    from memcomp.dataflow.stages import Runner
    from memcomp.evaluation.scores import MetricOptions
    from memcomp.workflows.evaluate_job import EvaluateJob

# Below this, starting Ray costs more than its cores save.
RAY_FROM_BYTES = 50_000_000
# Marks, by its identity, a model without options of its own: those may equal the defaults too.
SHARED_BACK_END = ModelOptions()


def _flag(metavar: str, help_text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_text, **settings)


MetricNames = Annotated[
    list[str] | None,
    _flag("NAME", "Also this metric, such as rouge, meteor, nli or a plugin's. Repeatable."),
]
NliModel = Annotated[
    str | None, _flag("NAME", "The nli metric's model.  [default: facebook/bart-large-mnli]")
]
Embedder = Annotated[
    str | None, _flag("NAME", "embedding_similarity's encoder.  [default: Xenova/all-MiniLM-L6-v2]")
]
UseRay = Annotated[
    bool | None,
    typer.Option(
        "--ray/--no-ray",
        help="Run on Ray.  [default: with a cluster's address, --cpus, or 50 MB of data]",
        show_default=False,
    ),
]


def metric_names(given: list[str] | None) -> tuple[str, ...]:
    return tuple(name.strip() for each in given or () for name in each.split(",") if name.strip())


def metric_options(nli_model: str | None, embedder: str | None) -> "MetricOptions":
    from memcomp.evaluation.scores import MetricOptions

    named = {"nli_model": nli_model, "embedder": embedder}
    return MetricOptions(**{name: value for name, value in named.items() if value})


def _evaluate_job(
    dataset: Annotated[
        str,
        _flag("NAME", "locomo, longmemeval, msc, multiwoz, longbench, qmsum, locco or archive."),
    ],
    data: Annotated[
        list[str] | None, _flag("PATH", "Its file, folder, glob or s3://. Repeatable.")
    ] = None,
    questions: Annotated[
        str | None, _flag("FILE", "Questions on your archive: JSON Lines or CSV.")
    ] = None,
    limit: Annotated[int | None, _flag("N", "A random sample of the conversations.")] = None,
    seed: Annotated[int, _flag("N", "Which sample.")] = 0,
    tokenizer: TokenizerName = "auto",
    metric: MetricNames = None,
    nli_model: NliModel = None,
    embedder: Embedder = None,
    reader: Annotated[
        str | None, _flag("NAME", "A model that answers the questions from the memory alone.")
    ] = None,
    reader_option: Annotated[
        list[str] | None,
        _flag("NAME=VALUE", "The reader's own back end, as in base_url=URL. Repeatable."),
    ] = None,
    judge: Annotated[
        str | None, _flag("NAME", "A model that marks the answers.  [default: the reader]")
    ] = None,
    judge_option: Annotated[
        list[str] | None, _flag("NAME=VALUE", "The judge's own back end. Repeatable.")
    ] = None,
) -> "EvaluateJob":
    from memcomp.evaluation.datasets import DatasetSpec
    from memcomp.workflows.evaluate_job import EvaluateJob

    return EvaluateJob(
        DatasetSpec(dataset, tuple(data or ()), questions, limit=limit, seed=seed),
        tokenizer,
        metrics=metric_names(metric),
        metric_options=metric_options(nli_model, embedder),
        reader=named_model("--reader", reader, reader_option),
        judge=named_model("--judge", judge, judge_option or (reader_option if judge else None)),
    )


def named_model(flag: str, name: str | None, settings: list[str] | None) -> ModelJob | None:
    if name is None:
        if settings:
            raise UsageError(f"{flag}-option needs {flag}")
        return None
    given = parse_assignments(settings, f"{flag}-option")
    try:
        return ModelJob(name, ModelOptions.coerce(given) if given else SHARED_BACK_END)
    except (TypeError, AttributeError):
        raise UsageError(f"a {flag}-option has a value of the wrong type") from None


with_evaluate_job = flag_group("job", _evaluate_job)


@contextmanager
def open_runner(
    address: str | None, cpus: int | None, wait_s: float, ray: bool | None, data_bytes: int = 0
) -> Iterator["Runner | None"]:
    """Ray, or None for this process."""
    if ray is False and (address or cpus):
        raise UsageError("--no-ray leaves no use for --address or --cpus")
    if ray is None:
        is_asked = address or cpus or os.environ.get("RAY_ADDRESS")
        ray = bool(is_asked) or data_bytes >= RAY_FROM_BYTES
    if not ray:
        yield None
        return
    from memcomp.dataflow.ray_runner import RayRunner

    with RayRunner(address, num_cpus=cpus, worker_wait_s=wait_s) as runner:
        yield runner
