"""Reads a run's tables as Polars frames, and computes its metrics."""

from pathlib import Path
from typing import Any

import polars as pl
import pyarrow.dataset

from memcomp.errors import UsageError
from memcomp.store.run_folder import SUMMARY, RunFolder, require_known_format
from memcomp.store.schemas import TABLES


class RunResults:
    """A finished run of `memcomp compress`, in a local folder or under `s3://`."""

    def __init__(self, location: str | Path) -> None:
        self._folder = RunFolder(location)
        summary = self._folder.summary()
        if summary is None:
            raise UsageError(f"{self._folder.uri} holds no finished run: it has no {SUMMARY}")
        require_known_format(summary.get("format_version"), self._folder.uri)
        self.summary: dict[str, Any] = summary

    def scan(self, table: str) -> pl.LazyFrame:
        """One of memories, units, remarks, metrics, rejects and skipped."""
        if table not in TABLES:
            raise UsageError(f"there is no table {table!r}; choose from {', '.join(TABLES)}")
        return _scan(self._folder, table)


def compute_metrics(folder: RunFolder) -> dict[str, float]:
    """Aggregates of the metrics table. Ratios are taken after adding up."""
    tokens, source_tokens = pl.col("tokens"), pl.col("source_tokens")
    budget_tokens = pl.col("budget_tokens")
    aggregates = _scan(folder, "metrics").select(
        pl.col("messages", "source_tokens", "tokens", "^units_.*$").sum(),
        conversations=pl.len(),
        users=pl.col("user_id").drop_nulls().n_unique(),
        compression_ratio=tokens.sum() / source_tokens.sum().clip(1),
        compression_ratio_median=pl.col("compression_ratio").median(),
        budget_use=tokens.sum() / budget_tokens.sum().clip(1),
        tokens_median=tokens.median(),
        tokens_max=tokens.max(),
        source_tokens_max=source_tokens.max(),
        over_budget=(tokens > budget_tokens).sum(),
        empty_memories=(tokens == 0).sum(),
        solver_gap_max=pl.col("solver_gap").max(),
    )
    row = aggregates.collect(engine="streaming").row(0, named=True)
    return {name: value for name, value in row.items() if value is not None}


def _scan(folder: RunFolder, table: str) -> pl.LazyFrame:
    if folder.is_local:  # by name, since the folder's own path may look like a pattern
        names = [name for name in folder.entries(table) if name.endswith(".parquet")]
        return pl.scan_parquet([folder.path(f"{table}/{name}") for name in names], glob=False)
    # Through Arrow, so that the endpoint and credentials are those that the job used.
    dataset = pyarrow.dataset.dataset(folder.path(table), filesystem=folder.filesystem)
    return pl.scan_pyarrow_dataset(dataset)
