"""Turns a part's conversations into raw IR, or finds their IR already stored."""

import time
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from memcomp.archives.records import Dropped, Note, Whole
from memcomp.compiler import count_source_tokens
from memcomp.conversation import Conversation
from memcomp.errors import InputError, MemcompError
from memcomp.frontend import embedded
from memcomp.frontend.sanitize import TurnChange, sanitize_with_changes
from memcomp.ir.units import Memory
from memcomp.options import FrontEndOptions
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
        except (MemcompError, MemoryError, OSError, ImportError):
            raise  # no fault of this conversation
        except Exception as error:
            # The message is left out because it may quote the conversation.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            detail = f"{type(error).__name__} at {place}, which is a bug in memcomp"
            self._reject(source, "compiler_error", detail)

    def _reject(self, source: Whole, reason: str, detail: str) -> None:
        self.dropped.append(Dropped("rejected", reason, detail, source.origin, source.records))


@dataclass(frozen=True, slots=True)
class ExtractPart:
    """`front_end` names all that shapes the raw IR, apart from the sanitized conversation."""

    gathered: Gathered
    options: FrontEndOptions
    front_end: str
    raw_ir: RawIrStore
    tokenizer: Tokenizer

    def __call__(self, part: Part) -> ExtractedPart:
        extracted = ExtractedPart(part)
        with extracted.timing("extract"):
            sources = self._sanitize(extracted)
            stored = self.raw_ir.find(part, sources.keys())
            for key, (source, changes, tokens) in sources.items():
                with extracted.rejecting_on_failure(source):
                    is_stored = key in stored
                    memory = stored[key] if is_stored else embedded.lower(source.conversation)
                    extraction = Extraction(source, changes, tokens, key, memory, is_stored)
                    extracted.extractions.append(extraction)
        extracted.counts["raw_ir_reused"] = len(stored)
        return extracted

    def _sanitize(
        self, extracted: ExtractedPart
    ) -> dict[str, tuple[Whole, tuple[TurnChange, ...], int]]:
        sources = {}
        for record in self.gathered.assemble(extracted.part):
            if isinstance(record, Dropped | Note):
                extracted.dropped.append(record)
                continue
            assert isinstance(record, Whole)  # the final stage yields no fragments
            with extracted.rejecting_on_failure(record):
                sanitized, changes = sanitize_with_changes(record.conversation, self.options)
                sources[raw_ir_key(sanitized, self.front_end)] = (
                    replace(record, conversation=sanitized),
                    changes,
                    count_source_tokens(record.conversation, self.tokenizer),
                )
        return sources
