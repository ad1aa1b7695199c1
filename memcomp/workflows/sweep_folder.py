"""A sweep's folder: an evaluation's folder for each cell, the reports, and `sweep.json`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec
import polars as pl
from msgspec import Struct

from memcomp.errors import InputError, UsageError
from memcomp.evaluation.figures import OVERALL
from memcomp.evaluation.grid import Setting
from memcomp.evaluation.report.findings import Findings, Measured
from memcomp.store.evaluation import read_results
from memcomp.store.folder import Folder

FORMAT_VERSION = 1
INDEX, REPORT, TABLE, CELLS, PLOTS = "sweep.json", "report.html", "results.md", "cells", "plots"


class CellEntry(Struct, frozen=True):
    setting: Setting
    folder: str
    run_id: str | None


class DatasetEntry(Struct, frozen=True):
    name: str
    metric: str
    cells: list[CellEntry]


class Index(Struct, frozen=True):
    format_version: int
    job: Literal["sweep"]
    name: str
    is_finished: bool
    run_id: str | None = None
    seconds: float = 0.0
    datasets: list[DatasetEntry] = []


class SweepResults:
    """A finished sweep, in a local folder or under `s3://`."""

    def __init__(self, location: str | Path) -> None:
        self.folder = Folder(location)
        index = _read_index(self.folder)
        if index is None or not index.is_finished:
            raise InputError(f"{self.folder.uri} is not the folder of a finished sweep")
        self.index = index

    def location_of(self, cell: CellEntry) -> str:
        return f"{self.folder.uri}/{cell.folder}"

    def findings(self) -> list[Findings]:
        def measured(cell: CellEntry) -> Measured:
            results = read_results(self.location_of(cell))[1]
            return Measured(cell.setting, results.scores, results.figures)

        return [
            Findings(dataset.name, dataset.metric, self.folder.map(measured, dataset.cells))
            for dataset in self.index.datasets
        ]

    def figures(self) -> pl.DataFrame:
        """A row for each cell, metric and category. The overall figure's category is null."""
        rows = [
            {"dataset": found.dataset, "setting": cell.setting.series, "size": cell.setting.size}
            | {"metric": figure.name, "category": figure.category, "value": figure.value}
            | {"low": figure.low, "high": figure.high, "items": figure.items}
            for found in self.findings()
            for cell in found.cells
            for figure in cell.figures
        ]
        frame = pl.DataFrame(rows, schema_overrides={"low": pl.Float64, "high": pl.Float64})
        return frame.with_columns(pl.col("category").replace(OVERALL, None))


def is_sweep(location: str) -> bool:
    folder = Folder(location)
    return not folder.is_file() and folder.exists(INDEX)


@contextmanager
def claim_folder(location: str, name: str, *, overwrite: bool) -> Iterator[Folder]:
    """An empty folder for a sweep. A finished one may be somebody's baseline, so it is kept."""
    if not location:
        raise UsageError("--out must name a folder")
    folder = Folder(location)
    if folder.is_file():
        raise UsageError(f"{folder.uri} is a file, and --out must name a folder")
    _require_free(folder, overwrite)
    with folder.locked():
        _require_free(folder, overwrite)  # a sweep may have finished since
        write_index(folder, Index(FORMAT_VERSION, "sweep", name, is_finished=False))
        for entry in (REPORT, TABLE, CELLS, PLOTS):
            folder.delete(entry)
        yield folder


def _require_free(folder: Folder, overwrite: bool) -> None:
    index = _read_index(folder)
    if index is None and any(not entry.startswith(".") for entry in folder.entries()):
        raise UsageError(f"{folder.uri} holds something other than a sweep: use another --out")
    if index and index.is_finished and not overwrite:
        raise UsageError(f"{folder.uri} holds a finished sweep: use another --out, or --overwrite")


def write_index(folder: Folder, index: Index) -> None:
    folder.write(INDEX, msgspec.json.format(msgspec.json.encode(index)) + b"\n")
    folder.delete(folder.staging)


def folder_names(names: Iterable[str]) -> list[str]:
    """A distinct name for each, which any file system and any shell take as it is."""
    taken: dict[str, None] = {}
    for name in names:
        spelled = re.sub(r"(^|[ ,])-(?=\w)", r"\1without-", name.lower()).replace("%", "pct")
        stem = "-".join(re.findall(r"\w+(?:\.\d+)?", spelled))[:60] or "unnamed"
        numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 2))
        taken[next(each for each in (stem, *numbered) if each not in taken)] = None
    return list(taken)


def _read_index(folder: Folder) -> Index | None:
    if not is_sweep(folder.uri):
        return None
    try:
        document = msgspec.json.decode(folder.read(INDEX), type=dict)
        if document.get("job") == "sweep" and document.get("format_version") != FORMAT_VERSION:
            raise InputError(f"{folder.uri} was written by another version of memcomp")
        return msgspec.convert(document, Index)
    except msgspec.DecodeError:
        return None
