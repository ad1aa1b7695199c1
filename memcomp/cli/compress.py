"""`memcomp compress`: the Ray job."""

import logging
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memcomp.archives.options import ReadOptions
from memcomp.cli.compile_options import (
    TokenizerName,
    warn_of_unused,
    with_compile_options,
    with_engine,
    with_front_end_options,
)
from memcomp.cli.job_report import print_forecast, print_summary, show_progress
from memcomp.cli.model_options import (
    ModelName,
    model_job,
    with_model_job_settings,
    with_model_options,
)
from memcomp.cli.ray_options import INTERRUPTED_EXIT_CODE, LocalCpus, RayAddress, WorkerWait
from memcomp.cli.read_options import with_read_options
from memcomp.dataflow.placement import WORKER_WAIT_S
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions, FrontEndOptions

if TYPE_CHECKING:
    from memcomp.engines import EngineSpec

logger = logging.getLogger(__name__)


@with_model_job_settings
@with_model_options
@with_read_options
@with_front_end_options
@with_compile_options
@with_engine
def compress_command(
    archives: Annotated[
        list[str], typer.Argument(metavar="ARCHIVE...", help="Files, folders, globs or s3://.")
    ],
    out: Annotated[
        str, typer.Option(metavar="DIR", help="Where the results go: a folder or s3://.")
    ],
    tokenizer: TokenizerName = "auto",
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Start afresh, instead of resuming the run in DIR.")
    ] = False,
    ir_dir: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Reuse and store the raw IR here.  [default: OUT/ir]"),
    ] = None,
    address: RayAddress = None,
    cpus: LocalCpus = None,
    worker_wait: WorkerWait = WORKER_WAIT_S,
    *,
    engine: "EngineSpec",
    compile_options: CompileOptions,
    front_end_options: FrontEndOptions,
    read_options: ReadOptions,
    model: ModelName = None,
    model_options: ModelOptions,
    model_job_settings: dict[str, Any],
) -> None:
    """Compress archives into one memory for each conversation, as a Ray job.

    The same command resumes a job that was stopped.

    \b
    Examples:
      memcomp compress chats.jsonl --out runs/first
      memcomp compress s3://logs/2026/ --out s3://memories/2026 --budget 512 --address auto
      memcomp compress logs/ --out runs/baseline --engine recent
      memcomp compress logs/ --out runs/qwen --model Qwen/Qwen2.5-7B-Instruct
    """
    from memcomp.dataflow.ray_runner import RayRunner
    from memcomp.workflows.compress import CompressJob, JobFailed, compress
    from memcomp.workflows.dry_run import forecast

    warn_of_unused(compile_options, engine)
    job = CompressJob(
        archives,
        out,
        tokenizer=tokenizer,
        engine=engine,
        read=read_options,
        front_end=front_end_options,
        compile=compile_options,
        ir_dir=ir_dir,
        overwrite=overwrite,
        model=model_job(model, model_options, model_job_settings),
    )
    if job.model and job.model.dry_run:
        print_forecast(forecast(job))
        return
    try:
        with (
            RayRunner(address, num_cpus=cpus, worker_wait_s=worker_wait) as runner,
            show_progress() as progress,
        ):
            summary = compress(job, runner, progress)
    except JobFailed as failure:
        print_summary(failure.summary)
        raise
    except KeyboardInterrupt:
        again = "the same command without --overwrite" if overwrite else "the same command"
        logger.warning("interrupted; %s goes on from here", again)
        raise typer.Exit(INTERRUPTED_EXIT_CODE) from None
    print_summary(summary)
