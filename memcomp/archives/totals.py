"""Counts that add up: records = kept + merged + skipped + rejected."""

from msgspec import Struct, field

from memcomp.archives.limits import TOLERATED_REJECTS
from memcomp.archives.options import ReadOptions
from memcomp.archives.records import Dropped, Note, Whole
from memcomp.errors import InputError

_MAX_NOTES_OF_A_KIND = 50


class Totals(Struct):
    """`kept` is the number of conversations. Other records that went into them are `merged`.

    `reasons` and `examples` are keyed by "status:reason", and `notes` by kind and then text.
    `examples` and `notes` quote file names and values; the rest is only counts.
    """

    kept: int = 0
    merged: int = 0
    skipped: int = 0
    rejected: int = 0
    formats: dict[str, int] = field(default_factory=dict)
    reasons: dict[str, int] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)
    notes: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def records(self) -> int:
        return self.kept + self.merged + self.skipped + self.rejected

    def count(self, record: Whole | Dropped | Note) -> None:
        if isinstance(record, Whole):
            self.kept += 1
            self.merged += record.records - 1
            _increase(self.formats, record.format, 1)
        elif isinstance(record, Dropped):
            setattr(self, record.status, getattr(self, record.status) + record.records)
            reason = f"{record.status}:{record.reason}"
            _increase(self.reasons, reason, record.records)
            self.examples.setdefault(reason, f"{record.origin}: {record.detail}")
        else:
            named = record.kind in ("warning", "ignored_file")
            text = f"{record.origin.file}: {record.text}" if named else record.text
            self._note(record.kind, text, record.count)

    def add(self, other: "Totals") -> None:
        self.kept += other.kept
        self.merged += other.merged
        self.skipped += other.skipped
        self.rejected += other.rejected
        for name, count in other.formats.items():
            _increase(self.formats, name, count)
        for reason, count in other.reasons.items():
            _increase(self.reasons, reason, count)
        self.examples = other.examples | self.examples
        for kind, notes in other.notes.items():
            for text, count in notes.items():
                self._note(kind, text, count)

    def warnings(self, with_rejects: bool = True) -> list[str]:
        """One line for each kind of reject and each warning."""
        lines = [
            f"{count:,} rejected as {reason.partition(':')[2]}, such as {self.examples[reason]}"
            for reason, count in self._by_count("rejected")
            if with_rejects
        ]
        return lines + [
            text if count == 1 else f"{text} ({count:,} times)"
            for text, count in self.notes.get("warning", {}).items()
        ]

    def check(self, options: ReadOptions) -> None:
        """Raise InputError if there is no conversation, or too many records were rejected."""
        if not self.kept:
            raise InputError(f"no conversations were found: {self._main_cause()}")
        rate = self.rejected / self.records
        if self.rejected > TOLERATED_REJECTS and rate > options.max_reject_rate:
            raise InputError(
                f"{rate:.1%} of the records were rejected, above --max-reject-rate "
                f"{options.max_reject_rate:g}: {self._main_cause()}"
            )

    def _main_cause(self) -> str:
        for reason, count in self._by_count("rejected") or self._by_count("skipped"):
            status, _, code = reason.partition(":")
            return (
                f"{count:,} of {self.records:,} {status} as {code}, such as {self.examples[reason]}"
            )
        for text in self.notes.get("ignored_file", ()):
            return f"every file was ignored, such as {text}"
        return "the input is empty"

    def _by_count(self, status: str) -> list[tuple[str, int]]:
        found = [item for item in self.reasons.items() if item[0].startswith(status)]
        return sorted(found, key=lambda item: (-item[1], item[0]))

    def _note(self, kind: str, text: str, count: int) -> None:
        notes = self.notes.setdefault(kind, {})
        full = text not in notes and len(notes) >= _MAX_NOTES_OF_A_KIND
        _increase(notes, "others" if full else text, count)


def _increase(counts: dict[str, int], key: str, amount: int) -> None:
    counts[key] = counts.get(key, 0) + amount
