"""What a job shows on standard error: its progress, and its closing summary."""

import logging
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

LOG_EVERY_S = 10.0

logger = logging.getLogger(__name__)


@contextmanager
def show_progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each phase on a terminal, and an occasional line anywhere else."""
    if not sys.stderr.isatty():
        yield _ProgressLog()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.TextColumn("{task.description:<8}"), rich.BarColumn())
    clocks = (rich.MofNCompleteColumn(), rich.TimeElapsedColumn(), rich.TimeRemainingColumn())
    with rich.Progress(*columns, *clocks, console=Console(stderr=True), transient=True) as bars:
        tasks = {"": bars.add_task("start", total=None)}

        def update(phase: str, done: int, total: int) -> None:
            if phase not in tasks:
                bars.update(tasks[""], visible=False)
                tasks[phase] = bars.add_task(phase, total=total, completed=done)
            bars.update(tasks[phase], completed=done)

        yield update


class _ProgressLog:
    def __init__(self) -> None:
        self._logged_at: dict[str, float] = {}

    def __call__(self, phase: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done == total or now - self._logged_at.get(phase, -math.inf) >= LOG_EVERY_S:
            self._logged_at[phase] = now
            logger.info("%s: %d of %d tasks done", phase, done, total)


def print_summary(summary: Mapping[str, Any]) -> None:
    metrics, records, tracking = summary["metrics"], summary["records"], summary["tracking"]
    fates = ", ".join(f"{count:,} {fate}" for fate, count in records.items() if fate != "total")
    tokens = f"{metrics['source_tokens']:,} in, {metrics['tokens']:,} out"
    resumed = f" ({summary['parts_resumed']} of {summary['parts']} parts were already done)"
    lines = {
        "conversations": f"{summary['conversations']:,}",
        "records": f"{records['total']:,}: {fates}",
        "rejects": f"{summary['rejects']:,}"
        + (f", in {summary['out']}/rejects" if summary["rejects"] else ""),
        "tokens": f"{tokens} ({metrics['compression_ratio']:.1%}), in {summary['tokenizer']}",
        "time": f"{summary['seconds']:,.1f} s" + (resumed if summary["parts_resumed"] else ""),
        "results": f"{summary['out']}/memories",
        "MLflow run": f"{tracking['run_id']} in {tracking['uri']}"
        if tracking["run_id"]
        else "not recorded",
    }
    for label, value in lines.items():
        print(f"{label:<15}{value}", file=sys.stderr)
