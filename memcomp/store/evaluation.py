"""An evaluation's folder: three Parquet tables, and `summary.json`, which is written last."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl
import pyarrow.parquet as pq

from memcomp.errors import InputError, UsageError
from memcomp.evaluation.figures import OVERALL, Figure
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.store.folder import Folder

FORMAT_VERSION = 1
SUMMARY = "summary.json"
_JOB = "evaluate"
_TABLES = ("scores", "memories", "questions")


@dataclass(frozen=True, slots=True)
class Results:
    """docs/evaluate.md lists the tables' columns."""

    figures: tuple[Figure, ...]
    scores: pl.DataFrame
    memories: pl.DataFrame
    questions: pl.DataFrame

    def figure(self, name: str, category: str = OVERALL) -> Figure | None:
        return next((f for f in self.figures if (f.name, f.category) == (name, category)), None)

    def value(self, name: str, category: str = OVERALL) -> float | None:
        figure = self.figure(name, category)
        return figure.value if figure else None


def require_free(location: str) -> Folder:
    """A folder that is new, empty or an earlier evaluation's, so that nothing else is replaced."""
    if not location:
        raise UsageError("--out must name a folder")
    folder = Folder(location)
    if folder.is_file():
        raise UsageError(f"{folder.uri} is a file, and --out must name a folder")
    ours = {SUMMARY, folder.staging, *(f"{table}.parquet" for table in _TABLES)}
    present = {name for name in folder.entries() if not name.startswith(".")}
    if present - ours or (SUMMARY in present and _summary(folder).get("job") != _JOB):
        raise UsageError(
            f"{folder.uri} holds something other than an evaluation: use another --out"
        )
    return folder


@contextmanager
def claim_output(location: str) -> Iterator[Folder]:
    """Fail before the work, not after it, if the folder cannot be written or a job is at it."""
    folder = require_free(location)
    with folder.locked():
        folder.write(f"{folder.staging}/probe", b"")
        folder.delete(folder.staging)
        yield folder


def shelf_in(folder: Folder) -> ReplyShelf:
    """Each evaluation or sweep asks for all that it needs, so each has an edition of its own."""
    return ReplyShelf(f"{folder.uri}/.replies")


def write_results(folder: Folder, results: Results, summary: Mapping[str, Any]) -> None:
    folder.delete(SUMMARY)
    metadata = {"memcomp.format_version": str(FORMAT_VERSION)}
    for name in _TABLES:
        table = getattr(results, name).to_arrow(compat_level=pl.CompatLevel.oldest())
        table = table.replace_schema_metadata(metadata)
        folder.write_table(f"{name}.parquet", table, private=name == "questions")  # as given
    figures = [asdict(figure) for figure in results.figures]
    document = {"format_version": FORMAT_VERSION, "job": _JOB, **summary, "figures": figures}
    folder.write(SUMMARY, json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n")
    folder.delete(folder.staging)


def read_results(location: str) -> tuple[dict[str, Any], Results]:
    """A finished evaluation's summary and results."""
    folder = Folder(location)
    summary = _summary(folder) if not folder.is_file() and folder.exists(SUMMARY) else {}
    if summary.get("job") != _JOB:
        raise InputError(f"{folder.uri} is not the folder of a finished evaluation")
    if summary.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{folder.uri} was written by another version of memcomp")
    tables = {}
    for name in _TABLES:
        with folder.open(f"{name}.parquet") as file:
            tables[name] = pl.DataFrame(pq.ParquetFile(file).read())
    return summary, Results(tuple(Figure(**each) for each in summary["figures"]), **tables)


def _summary(folder: Folder) -> dict[str, Any]:
    try:
        summary = json.loads(folder.read(SUMMARY))
    except ValueError:
        return {}
    return summary if isinstance(summary, dict) else {}
