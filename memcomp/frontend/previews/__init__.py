"""A long tool result in a few lines. Live agents and the batch job share these previews."""

from memcomp.frontend.previews.fitting import Measure, clip
from memcomp.frontend.previews.lines import preview_lines
from memcomp.frontend.previews.listings import preview_listing
from memcomp.frontend.previews.records import preview_records
from memcomp.invisible import visible, visible_data

__all__ = ["preview"]


def preview(text: str, limit: int, size: Measure, focus: frozenset[str] = frozenset()) -> str:
    """What is most worth having of `text`, with a `size` of at most `limit`.

    `focus` has the terms that the task is about, from `focus_terms`.
    """
    text = visible_data(text)
    if len(text) <= 8 * limit and size(text) <= limit:
        return text
    shown = (
        preview_records(text, limit, size, focus)
        or preview_listing(text, limit, size, focus)
        or preview_lines(text, limit, size, focus)
    )
    return clip(visible(shown), limit, size)
