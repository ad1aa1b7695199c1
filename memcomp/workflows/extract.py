"""Turns a part's conversations into raw IR, or finds their IR already stored."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from msgspec.structs import replace

from memcomp.archives.records import Dropped, Note, Whole
from memcomp.compiler import count_source_tokens
from memcomp.compiler.withdrawal.expired_turns import without_expired_turns
from memcomp.compiler.withdrawal.expiry import without_expired
from memcomp.conversation import Conversation
from memcomp.engines import EngineResult, EngineSpec
from memcomp.engines.blame import whereabouts
from memcomp.engines.preparing import preprocess
from memcomp.engines.protocol import EngineCrash
from memcomp.engines.registry import COMPILER
from memcomp.errors import InputError, MemcompError
from memcomp.frontend import embedded
from memcomp.frontend.fields import fields_key, sort_into_fields, with_field_settings
from memcomp.frontend.sanitize import TurnChange, sanitize_with_changes
from memcomp.ir.units import Memory
from memcomp.options import FrontEndOptions
from memcomp.passes.manager import Step
from memcomp.store.raw_ir import RawIrStore, raw_ir_key
from memcomp.store.spill import Part
from memcomp.tokens import Tokenizer
from memcomp.workflows.gather import Gathered


@dataclass(slots=True)
class Extraction:
    source: Whole  # with its conversation sanitized
    changes: tuple[TurnChange, ...]  # what sanitizing did
    source_tokens: int
    key: str
    memory: Memory
    is_stored: bool
    rewritten: str | None = None  # a model's text, in place of the solver's
    preprocessing: tuple[Step, ...] = ()
    result: EngineResult | None = None  # of an engine other than the compiler
    options: FrontEndOptions = field(default_factory=FrontEndOptions)
    excluded_turns: tuple[int, ...] = ()  # in which a model found an excluded topic

    def expire(self) -> None:
        """Call it once the IR is whole, since a model may be the one to say a note's field."""
        self.memory, remarks = without_expired(self.memory, self.options)
        self.changes += tuple(TurnChange(int(each.unit[1:]), "expired") for each in remarks)
        if remarks:  # no run with another policy or date may take it for the whole
            self.key += "-expired"

    @property
    def conversation(self) -> Conversation:
        return self.source.conversation


@dataclass(slots=True)
class ExtractedPart:
    """What passes from stage to stage. `counts` are summed over the job, times included."""

    part: Part
    extractions: list[Extraction] = field(default_factory=list)
    dropped: list[Dropped | Note] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def timing(self, step: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.counts[f"{step}_ms"] += round((time.perf_counter() - started) * 1000)

    @contextmanager
    def rejecting_on_failure(self, source: Whole) -> Iterator[None]:
        """One conversation that trips the compiler must not cost the other million."""
        try:
            yield
        except InputError as error:
            self._reject(source, "unusable", str(error))
        except EngineCrash as crash:
            if isinstance(crash.__cause__, OSError | ImportError):
                raise
            self._reject(source, "engine_error", str(crash))
        except (MemcompError, MemoryError, OSError, ImportError):
            raise  # no fault of this conversation
        except Exception as error:
            detail = f"{whereabouts(error)}, which is a bug in memcomp"
            self._reject(source, "compiler_error", detail)

    def _reject(self, source: Whole, reason: str, detail: str) -> None:
        self.dropped.append(Dropped("rejected", reason, detail, source.origin, source.records))


@dataclass(frozen=True, slots=True)
class ExtractPart:
    """`front_end` names all that shapes the raw IR, apart from the sanitized conversation.

    For an engine other than the compiler the IR stays empty, and there is none to store.
    """

    gathered: Gathered
    options: FrontEndOptions
    front_end: str
    raw_ir: RawIrStore
    tokenizer: Tokenizer
    engine: EngineSpec = field(default_factory=EngineSpec)

    def __call__(self, part: Part) -> ExtractedPart:
        extracted, fields = ExtractedPart(part), self.options.fields
        with extracted.timing("extract"):
            prepared = self._prepare(extracted)
            if self.engine.name != COMPILER:
                extracted.extractions = prepared
                return extracted
            stored = self.raw_ir.find(part, {item.key for item in prepared})
            for item in prepared:
                with extracted.rejecting_on_failure(item.source):
                    item.is_stored = item.key in stored
                    item.memory = (
                        with_field_settings(stored[item.key], fields)
                        if item.is_stored
                        else sort_into_fields(embedded.lower(item.conversation), fields)
                    )
                    extracted.extractions.append(item)
        extracted.counts["raw_ir_reused"] = len(stored)
        return extracted

    def _prepare(self, extracted: ExtractedPart) -> list[Extraction]:
        """Each step takes the whole part in turn, which keeps its tables in the CPU's caches."""
        counted, prepared = [], []
        front_end = self.front_end + fields_key(self.options.fields)
        for record in list(self.gathered.assemble(extracted.part)):
            if isinstance(record, Dropped | Note):
                extracted.dropped.append(record)
                continue
            assert isinstance(record, Whole)  # the final stage yields no fragments
            with extracted.rejecting_on_failure(record):
                counted.append((record, count_source_tokens(record.conversation, self.tokenizer)))
        for record, source_tokens in counted:
            with extracted.rejecting_on_failure(record):
                clean, changes = sanitize_with_changes(record.conversation, self.options)
                by_field = self.engine.name != COMPILER
                clean, expired = without_expired_turns(clean, self.options, by_field=by_field)
                clean, steps = preprocess(clean, self.engine)
                extraction = Extraction(
                    replace(record, conversation=clean),
                    (*changes, *expired),
                    source_tokens,
                    raw_ir_key(clean, front_end),
                    Memory(),
                    is_stored=True,
                    preprocessing=steps,
                    options=self.options,
                )
                prepared.append(extraction)
        return prepared
