"""What `generate` and `study` share: where they run, and how they close."""

import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memcomp.cli.evaluate_options import open_runner
from memcomp.cli.ray_options import INTERRUPTED_EXIT_CODE

if TYPE_CHECKING:
    from memcomp.dataflow.stages import Runner

NoRay = Annotated[
    bool, typer.Option("--no-ray", help="Run in this process, which is quicker for a small job.")
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Start afresh, instead of resuming the run in DIR.")
]

logger = logging.getLogger(__name__)


@contextmanager
def job_runner(
    address: str | None, cpus: int | None, wait_s: float, no_ray: bool
) -> Iterator["Runner"]:
    from memcomp.dataflow.stages import InProcessRunner

    try:
        with open_runner(address, cpus, wait_s, not no_ray) as runner:
            yield runner or InProcessRunner()
    except KeyboardInterrupt:
        logger.warning("interrupted; the same command, without --overwrite, goes on from here")
        raise typer.Exit(INTERRUPTED_EXIT_CODE) from None


def print_closing(lines: Mapping[str, str | None], summary: Mapping[str, Any]) -> None:
    tracking = summary["tracking"]
    usual = {
        "time": f"{summary['seconds']:,.1f} s",
        "results": summary["out"],
        "MLflow run": tracking["run_id"] and f"{tracking['run_id']} in {tracking['uri']}",
        "note": summary["notice"],
    }
    for label, value in {**lines, **usual}.items():
        if value:
            print(f"{label:<15}{value}", file=sys.stderr)
