"""Conversations that were stored without topics gain them, and so their users gain a profile."""

from collections.abc import Mapping

from msgspec.structs import replace

from memcomp.frontend.embedded.stored_notes import with_topics
from memcomp.linking.sources import Source


def with_topics_where_missing(sources: Mapping[str, Source]) -> dict[str, Source]:
    return {
        name: replace(source, ir=with_topics(source.ir)) if _lacks_topics(source) else source
        for name, source in sources.items()
    }


def _lacks_topics(source: Source) -> bool:
    """Topics came with transcripts."""
    return not source.transcript.turns and not any(unit.topics for unit in source.ir.units)
