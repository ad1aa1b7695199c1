"""Adds up the parts of a run, and judges the whole."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from memcomp.archives.options import ReadOptions
from memcomp.archives.totals import Totals
from memcomp.errors import InputError, MemcompError
from memcomp.store.results import compute_metrics
from memcomp.store.run_folder import RunFolder
from memcomp.workflows.model_stage import ModelStage
from memcomp.workflows.publish import Published

logger = logging.getLogger(__name__)


def add_up(
    markers: Sequence[Published], folder: RunFolder, options: ReadOptions, model: ModelStage | None
) -> dict[str, Any]:
    """The summary's counts and status. The tables are counted too, and must agree."""
    totals, counts = Totals(), Counter[str]()
    for marker in markers:
        totals.add(marker.totals)
        counts.update(marker.counts)
    metrics = compute_metrics(folder)
    if metrics["conversations"] != totals.kept:
        raise MemcompError(
            f"{folder.uri} holds {metrics['conversations']:,} conversations where "
            f"{totals.kept:,} were written: start afresh with --overwrite"
        )
    for warning in totals.warnings():
        logger.warning("%s", warning)
    failure = model.failure(counts) if model else None
    try:
        totals.check(options)
    except InputError as error:
        failure = str(error)
    return {
        "status": "failed" if failure else "succeeded",
        "failure": failure,
        "conversations": totals.kept,
        "rejects": totals.rejected,
        "records": {
            "total": totals.records,
            "kept": totals.kept,
            "merged": totals.merged,
            "skipped": totals.skipped,
            "rejected": totals.rejected,
        },
        "reasons": totals.reasons,
        "formats": totals.formats,
        "metrics": {**metrics, **counts},
    }


def tracked_metrics(summary: Mapping[str, Any]) -> dict[str, float]:
    return {
        **summary["metrics"],
        **{f"records_{fate}": count for fate, count in summary["records"].items()},
        **{reason.replace(":", "_"): count for reason, count in summary["reasons"].items()},
        **{name: summary[name] for name in ("rejects", "parts", "parts_resumed", "seconds")},
    }
