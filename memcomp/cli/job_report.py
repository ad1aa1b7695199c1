"""What a job shows on standard error: its progress, and its closing summary."""

import logging
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memcomp.workflows.dry_run import Forecast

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
        **_exclusion_lines(metrics),
        **(_model_lines(metrics) if "model" in summary["settings"] else {}),
        "time": f"{summary['seconds']:,.1f} s" + (resumed if summary["parts_resumed"] else ""),
        "results": f"{summary['out']}/memories",
        "MLflow run": f"{tracking['run_id']} in {tracking['uri']}"
        if tracking["run_id"]
        else "not recorded",
    }
    for label, value in lines.items():
        print(f"{label:<15}{value}", file=sys.stderr)


def print_forecast(forecast: "Forecast") -> None:
    """On standard output, since it is the result of a dry run."""
    counts, tokenizer = forecast.counts, forecast.model_tokenizer
    tokens = counts.planned_prompt_tokens + counts.planned_output_tokens
    lines = {
        "conversations": f"{forecast.conversations:,}, with {forecast.source_tokens:,} tokens",
        "windows": f"{counts.windows:,}",
        "model calls": f"{counts.planned_calls:,}, and any retries; "
        f"{counts.calls + counts.cached_calls:,} more are answered already",
        "prompt tokens": f"about {counts.planned_prompt_tokens:,} (tokenizer: {tokenizer})",
        "output tokens": f"about {counts.planned_output_tokens:,}",
        "cost": f"{tokens / max(1, forecast.source_tokens):.2f} model tokens a source token",
    }
    for label, value in lines.items():
        print(f"{label:<15}{value}")


def _exclusion_lines(metrics: Mapping[str, Any]) -> dict[str, str]:
    wordings = {
        "turns_excluded": "turns lost text",
        "turns_excluded_by_model": "were marked by the model",
        "turns_not_english": "not in English were checked by word lists only",
    }
    if not any(map(metrics.get, wordings)):
        return {}
    shown = (name for name in wordings if metrics.get(name) or name == "turns_excluded")
    return {"excluded": ", ".join(f"{metrics.get(n, 0):,} {wordings[n]}" for n in shown)}


def _model_lines(metrics: Mapping[str, Any]) -> dict[str, str]:
    from memcomp.workflows.model_stage import model_counts

    counts = model_counts(metrics)
    cost = (counts.prompt_tokens + counts.output_tokens) / max(1, metrics["source_tokens"])
    others = {"summary calls": counts.summary_fallbacks, "rewrites": counts.rewrite_fallbacks}
    others["verdict calls"] = counts.verdict_fallbacks
    return {
        "model calls": f"{counts.calls:,}, and {counts.cached_calls:,} from the cache",
        "model tokens": f"{counts.prompt_tokens:,} in, {counts.output_tokens:,} out "
        f"({cost:.2f} a source token)",
        "fallbacks": f"{counts.fallbacks:,} of {counts.windows:,} windows "
        f"({counts.fallback_rate:.1%})"
        + "".join(f", {count:,} {what}" for what, count in others.items() if count)
        + (f"; replies refused: {counts.describe_faults()}" if counts.faults else ""),
    }
