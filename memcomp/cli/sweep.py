"""`memcomp sweep`: a grid of settings, as nested MLflow runs."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from memcomp.cli.compile_options import AsOf, PolicyFile
from memcomp.cli.evaluate_options import UseRay, open_runner
from memcomp.cli.job_report import show_progress
from memcomp.cli.ray_options import INTERRUPTED_EXIT_CODE, LocalCpus, RayAddress, WorkerWait
from memcomp.dataflow.placement import WORKER_WAIT_S
from memcomp.errors import MemcompError
from memcomp.options import as_day
from memcomp.policy_file import as_policy

logger = logging.getLogger(__name__)


def sweep_command(
    grid: Annotated[
        Path, typer.Argument(metavar="CONFIG", help="A TOML file of data sets and settings.")
    ],
    out: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help="Where the results go: a folder or s3://.  [default: under ~/.local/share]",
        ),
    ] = None,
    data_dir: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help="Where CONFIG's data paths start.  [default: its own folder]"
        ),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a finished sweep in --out.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check CONFIG, and list its cells.")
    ] = False,
    policy: PolicyFile = None,
    as_of: AsOf = None,
    ray: UseRay = None,
    address: RayAddress = None,
    cpus: LocalCpus = None,
    worker_wait: WorkerWait = WORKER_WAIT_S,
) -> None:
    """Score a grid of engines, budgets, passes and models, and report which is best.

    Each conversation is extracted once a model, whatever the grid. The table goes to standard
    output. Plots and an HTML report go to --out, and every cell is a nested MLflow run.

    \b
    Examples:
      memcomp sweep jobs/configs/sweep.toml --out runs/sweep
      memcomp sweep grid.toml --data-dir s3://logs/sample --out s3://runs/grid --address auto
    """
    from memcomp.workflows.sweep_config import read_plan

    plan = read_plan(grid, data_dir, as_policy(policy), as_day(as_of))
    data_bytes = plan.check_data()
    if dry_run:
        for trial in plan.trials:
            print(*(f"{trial.name}: {setting.name}" for setting in trial.cells), sep="\n")
        return
    from memcomp.workflows.evaluate import default_output
    from memcomp.workflows.sweep import sweep
    from memcomp.workflows.sweep_folder import REPORT

    try:
        with (
            open_runner(address, cpus, worker_wait, ray, data_bytes) as runner,
            show_progress() as progress,
        ):
            location = default_output() if out is None else out
            outcome = sweep(plan, location, runner, progress, overwrite=overwrite)
    except KeyboardInterrupt:
        logger.warning("interrupted; the same command starts again, and reuses a model's replies")
        raise typer.Exit(INTERRUPTED_EXIT_CODE) from None
    print(outcome.table, end="", flush=True)
    lines = {
        "time": f"{outcome.index.seconds:,.1f} s",
        "results": outcome.out,
        "report": f"{outcome.out}/{REPORT}",
        "MLflow run": outcome.index.run_id or "not recorded",
    }
    for label, value in lines.items():
        print(f"{label:<15}{value}", file=sys.stderr)
    if outcome.failures:
        raise MemcompError("\n".join(outcome.failures))
