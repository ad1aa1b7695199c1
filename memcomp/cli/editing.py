"""The commands that add, correct, erase and explain single notes. None of them starts Ray."""

import logging
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memcomp.cli.store_options import (
    AsJson,
    DeferPurge,
    StorePath,
    UserId,
    open_store,
    print_json,
    report_purge,
    with_embedder,
)
from memcomp.errors import MemcompError

if TYPE_CHECKING:
    from memcomp.store.memories.memory_store import MemoryStore

_MOST_IDS = 5

logger = logging.getLogger(__name__)


@with_embedder
def remember_command(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="One fact, as it is to be shown.")],
    store: StorePath,
    user: UserId,
    field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Of the profile.  [default: read from the text]"),
    ] = None,
    replaces: Annotated[
        str | None, typer.Option(metavar="ID", help="The wrong note, which leaves the memory.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="The last day on which it holds (UTC).")
    ] = None,
    as_json: AsJson = False,
    *,
    chosen_embedder: Any,
) -> None:
    """Add or correct one note of a user, and print its id.

    \b
    Examples:
      memcomp remember "Prefers aisle seats" --store memory/ --user ada
      memcomp remember "Lives in Porto" --store memory/ --user ada --replaces n3f2a9c01b7de
    """
    note = open_store(store, chosen_embedder).remember(
        text, user, field=field, replaces=replaces, until=until
    )
    if as_json:
        print_json(note)
    else:
        print(note.id)
    done = "remembered" if note.is_new else "already remembered"
    logger.info("%s under %s, at version %d", done, note.field, note.version)
    for entry in note.displaced:
        logger.info("it takes the place of %s: %s", entry.id, entry.text)
    if note.text.count("[redacted]") > text.count("[redacted]"):
        logger.warning("a secret was redacted, which leaves: %s", note.text)
    if not note.is_current:
        logger.warning("its last day has passed, so it is not in the profile")
    elif not note.is_in_text:
        logger.warning("it is in the profile and in recall, but the text has no room for it")


@with_embedder
def edit_command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="JSON Lines or CSV; - is standard input.")
    ],
    store: StorePath,
    defer_purge: DeferPurge = False,
    as_json: AsJson = False,
    *,
    chosen_embedder: Any,
) -> None:
    """Apply a file of edits in one commit: all of them, or none.

    Each has `user_id`, and either `text` with any of `field`, `replaces` and `until`, or
    `forget`, the id of a note to erase.

    \b
    Example:
      memcomp edit crm.csv --store memory/
    """
    applied = open_store(store, chosen_embedder).edit(file, purge=not defer_purge)
    if as_json:
        print_json(applied)
    done = (
        f"remembered {applied.remembered:,}, erased {applied.erased:,}, "
        f"unchanged {applied.unchanged:,}, at version {applied.version}"
    )
    if applied.erased:
        report_purge(done, applied.is_purged, defer_purge)
    else:
        logger.info("%s", done)


def forget_note(store: "MemoryStore", user: str, note: str, defer_purge: bool) -> None:
    erased = store.forget(user, note_id=note, purge=not defer_purge)
    if erased.still_ended:
        logger.info(
            "what it had ended stays ended: %s; `remember` that if it is true",
            _listed(erased.still_ended),
        )
    if erased.went_too:
        logger.info("notes that echoed it or leaned on it went too: %s", _listed(erased.went_too))
    if erased.alike:
        logger.warning("other notes that mention the same stay: %s", _listed(erased.alike))
    if erased.is_new or not erased.is_purged:
        report_purge("erased the note", erased.is_purged, defer_purge)
    else:
        logger.info("the note was erased already")


def explain_stored(store: str, user: str, words: str, note: str | None, as_json: bool) -> None:
    found = open_store(store).explain(user, words, note_id=note)
    if words and not found:
        raise MemcompError(
            "no stored note has these words: try fewer. Nothing is kept of what gave no note, "
            "or was erased, replaced or evicted"
        )
    for each in found:
        if as_json:
            print_json(each)
        else:
            print(each)


def _listed(ids: tuple[str, ...]) -> str:
    more = len(ids) - _MOST_IDS
    return ", ".join(ids[:_MOST_IDS]) + (f" and {more:,} more" if more > 0 else "")
