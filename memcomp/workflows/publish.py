"""Stores a part's raw IR, compiles it, and publishes its tables and then its marker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from msgspec import Struct

from memcomp.archives.records import Dropped, Whole
from memcomp.archives.totals import Totals
from memcomp.compiler import CompiledMemory, compile_memory
from memcomp.engines import EngineResult
from memcomp.language.detect import detect_language
from memcomp.options import CompileOptions
from memcomp.passes.manager import Step
from memcomp.store.raw_ir import RawIrStore
from memcomp.store.run_folder import RunFolder, part_file
from memcomp.store.schemas import TABLES, build_table
from memcomp.tokens import Tokenizer
from memcomp.workflows.extract import ExtractedPart, Extraction

PHASE = "compile"
_COUNTED = {
    "excluded": "turns_excluded",
    "excluded_by_model": "turns_excluded_by_model",
    "exclusion_request": "turns_of_exclusion_requests",
    "not_english": "turns_not_english",
}

Ids = tuple[str, str | None]  # of a conversation and its user
Row = tuple[Any, ...]
Rows = dict[str, list[Row]]  # by table


class Published(Struct, frozen=True):
    index: int
    files: list[str]
    totals: Totals
    counts: dict[str, int]


@dataclass(frozen=True, slots=True)
class PublishPart:
    folder: RunFolder
    raw_ir: RawIrStore
    options: CompileOptions
    tokenizer: Tokenizer

    def __call__(self, extracted: ExtractedPart) -> Published:
        part = extracted.part
        rows: Rows = {table: [] for table in TABLES}
        totals = Totals()
        with extracted.timing("compile"):
            whole, extracted.extractions = extracted.extractions, []
            for item in whole:
                with extracted.rejecting_on_failure(item.source):
                    item.expire()
                    extracted.extractions.append(item)
        with extracted.timing("write"):
            fresh = (item for item in extracted.extractions if not item.is_stored)
            self.raw_ir.add(part, {item.key: (item.conversation, item.memory) for item in fresh})
        with extracted.timing("compile"):
            for extraction in extracted.extractions:
                with extracted.rejecting_on_failure(extraction.source):
                    for table, added in self._rows(extraction).items():
                        rows[table] += added
                    totals.count(extraction.source)
                    reasons = (change.reason for change in extraction.changes)
                    extracted.counts.update(filter(None, map(_COUNTED.get, reasons)))
        for record in sorted(extracted.dropped, key=lambda record: record.origin.order):
            totals.count(record)
            if isinstance(record, Dropped):
                _add_dropped(rows, record)
        files = {part_file(table, part.index): table for table in TABLES if rows[table]}
        with extracted.timing("write"):
            for name, table in files.items():
                self.folder.write_table(name, build_table(TABLES[table], rows[table]))
        marker = Published(part.index, list(files), totals, dict(extracted.counts))
        self.folder.mark_done(PHASE, part.index, marker)
        return marker

    def _rows(self, extraction: Extraction) -> Rows:
        result = extraction.result or self._compile(extraction)
        compiled = result if isinstance(result, CompiledMemory) else result.compiled
        ids = (extraction.conversation.conversation_id, extraction.conversation.user_id)
        memory = (
            *(result.text, result.tokens, result.source_tokens, result.budget_tokens),
            self.tokenizer.name,
            compiled.ir.language if compiled else detect_language(result.text),
        )
        return {
            "memories": [(*ids, *memory)],
            "units": _unit_rows(ids, compiled) if compiled else [],
            "remarks": _remark_rows(ids, extraction, result.trace),
            "metrics": [(*ids, *_metrics(extraction.source, result), *_unit_metrics(compiled))],
        }

    def _compile(self, extraction: Extraction) -> CompiledMemory:
        compiled = compile_memory(
            extraction.memory,
            source_tokens=extraction.source_tokens,
            tokenizer=self.tokenizer,
            options=self.options,
        )
        if (text := extraction.rewritten) is not None:
            compiled = replace(compiled, text=text, tokens=self.tokenizer.count(text))
        return compiled


def _unit_rows(ids: Ids, compiled: CompiledMemory) -> list[Row]:
    names = {entity.id: entity.name for entity in compiled.ir.entities}
    selected = set(compiled.selected)
    return [
        (
            *ids,
            *(unit.id, unit.kind, names[unit.speaker], names[unit.subject or unit.speaker]),
            *(unit.text, unit.predicate or None, unit.object or None, unit.negated, unit.modality),
            *(unit.said, unit.start, unit.end, unit.closed, unit.turns, unit.tags, unit.origin),
            *(compiled.importance.get(unit.id), unit.id in selected),
        )
        for unit in compiled.ir.units
    ]


def _remark_rows(ids: Ids, extraction: Extraction, trace: Sequence[Step]) -> list[Row]:
    redactions: list[Row] = [
        (*ids, "sanitize", change.action, change.reason, f"u{change.turn}", None)
        for change in extraction.changes
    ]
    return redactions + [
        (*ids, step.name, remark.action, remark.reason, remark.unit, remark.into)
        for step in (*extraction.preprocessing, *trace)
        for remark in step.remarks
    ]


def _metrics(source: Whole, result: CompiledMemory | EngineResult) -> Row:
    return (
        *(source.origin.file, source.origin.line, source.format, len(source.conversation.messages)),
        *(result.source_tokens, result.tokens, result.budget_tokens, result.compression_ratio),
    )


def _unit_metrics(compiled: CompiledMemory | None) -> Row:
    if compiled is None:
        return (None,) * 5
    return (
        *(len(compiled.raw_ir.units), len(compiled.ir.units), len(compiled.selected)),
        *(compiled.solver.status, compiled.solver.gap),
    )


def _add_dropped(rows: Rows, record: Dropped) -> None:
    row = (record.origin.file, record.origin.line, record.reason, record.detail, record.records)
    if record.status == "rejected":
        rows["rejects"].append(row)
    else:
        rows["skipped"].append((*row, record.status))
