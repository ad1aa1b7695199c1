"""The commands about one user's stored memory. None of them starts Ray."""

import logging
from dataclasses import asdict
from datetime import datetime, time
from typing import Annotated, Any

import typer

from memcomp.cli.editing import forget_note
from memcomp.cli.model_options import with_model_options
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
from memcomp.errors import UsageError
from memcomp.llm.options import ModelOptions
from memcomp.options import DEFAULT_BUDGET_TOKENS

Question = Annotated[str, typer.Argument(metavar="QUESTION")]
Budget = Annotated[int, typer.Option(metavar="N", help="Tokens, in the store's tokenizer.")]
Version = Annotated[int | None, typer.Option(metavar="N", help="A version from `history`.")]
AnyUser = Annotated[str | None, typer.Option(metavar="ID", help="The user.")]

logger = logging.getLogger(__name__)


def show_command(
    store: StorePath,
    user: UserId,
    version: Version = None,
    as_of: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="As it was stored at this ISO time, or end of day (UTC)."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print a user's memory.

    \b
    Example:
      memcomp show --store memory/ --user ada --as-of 2026-03-14
    """
    memory = open_store(store).show(user, version=version, as_of=_moment(as_of))
    if as_json:
        print_json(memory)
    else:
        _print_text(memory.text)


def history_command(store: StorePath, user: AnyUser = None, as_json: AsJson = False) -> None:
    """List the store's versions, or those that changed one user.

    \b
    Example:
      memcomp history --store memory/ --user ada
    """
    for commit in open_store(store).history(user):
        if as_json:
            print_json(commit)
        else:
            counts = " ".join(f"{name}={count}" for name, count in commit.counts.items())
            when = commit.time.isoformat(timespec="seconds")
            print(f"{commit.version:>4}  {when}  {commit.operation:<11}  {counts}".rstrip())


def diff_command(
    store: StorePath,
    user: UserId,
    since: Annotated[
        int | None,
        typer.Option(metavar="N", help="The older version.  [default: before the last night]"),
    ] = None,
    version: Version = None,
    as_json: AsJson = False,
) -> None:
    """Print what the last night, and edits since, changed for a user.

    \b
    Example:
      memcomp diff --store memory/ --user ada --since 3
    """
    changes = open_store(store).diff(user, since=since, version=version)
    for change in changes:
        if as_json:
            print_json(change)
        else:
            print(f"{change.action:<11}{change.note}{' ' * bool(change.note)}[{change.id}]")
    if not changes:
        logger.info("nothing changed")


@with_embedder
def recall_command(
    question: Question,
    store: StorePath,
    user: UserId,
    budget: Budget = DEFAULT_BUDGET_TOKENS,
    as_json: AsJson = False,
    *,
    chosen_embedder: Any,
) -> None:
    """Print what the store knows that bears on a question, with dates and sources.

    \b
    Example:
      memcomp recall "Where does Ada's sister work?" --store memory/ --user ada --budget 512
    """
    found = open_store(store, chosen_embedder).recall(question, user, budget_tokens=budget)
    if as_json:
        print_json(found)
    elif found.text:
        _print_text(found.text)
    else:
        logger.info("nothing that bears on the question fits the budget")


@with_model_options
@with_embedder
def query_command(
    question: Question,
    store: StorePath,
    user: UserId,
    model: Annotated[str, typer.Option(metavar="NAME", help="The model that answers.")],
    budget: Budget = DEFAULT_BUDGET_TOKENS,
    as_json: AsJson = False,
    *,
    chosen_embedder: Any,
    model_options: ModelOptions,
) -> None:
    """Have a model answer a question from what is recalled, with citations.

    \b
    Example:
      memcomp query "When did I move?" --store memory/ --user ada \\
        --model qwen2.5 --base-url http://localhost:8000/v1
    """
    answer = open_store(store, chosen_embedder).query(
        question, user, model=model, model_options=model_options, budget_tokens=budget
    )
    if as_json:
        print_json(asdict(answer))
        return
    print(answer.text + "\n" * bool(answer.citations))
    for number, note in answer.citations.items():
        source = f"{note.said or 'undated'}, {note.conversation_id}, turn {note.turn}"
        print(f"[{number}] {note.speaker}: {note.text} ({source})")


@with_embedder
def resume_command(
    store: StorePath,
    user: UserId,
    message: Annotated[str, typer.Argument(metavar="[MESSAGE]", help="The user's next one.")] = "",
    budget: Budget = DEFAULT_BUDGET_TOKENS,
    conversation: Annotated[
        str | None, typer.Option(metavar="ID", help="Whose turns.  [default: the latest]")
    ] = None,
    shares: Annotated[
        tuple[float, float, float] | None,
        typer.Option(metavar="K R T", help="Of key points, recall and turns.  [default: 2 1 1]"),
    ] = None,
    *,
    chosen_embedder: Any,
) -> None:
    """Print, as JSON, the messages with which to take up a conversation again.

    \b
    Example:
      memcomp resume "Any ideas for dinner?" --store memory/ --user ada --budget 1024
    """
    print_json(
        open_store(store, chosen_embedder).resume(
            user, message, budget_tokens=budget, conversation_id=conversation, shares=shares or ()
        )
    )


@with_embedder
def forget_command(
    store: StorePath,
    user: AnyUser = None,
    conversation: Annotated[
        str | None, typer.Option(metavar="ID", help="Erase only this conversation.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="ID", help="Erase only this note.")] = None,
    defer_purge: DeferPurge = False,
    lift: Annotated[bool, typer.Option("--lift", help="End the block instead.")] = False,
    *,
    chosen_embedder: Any,
) -> None:
    """Erase a user, a conversation or a note, and block it from coming back.

    The purge also ends time travel to earlier versions, for every user.

    \b
    Examples:
      memcomp forget --store memory/ --user ada
      memcomp forget --store memory/ --user ada --note n3f2a9c01b7de
      memcomp forget --store memory/ --user ada --lift
    """
    opened = open_store(store, chosen_embedder)
    if note is not None:
        if user is None or lift or conversation is not None:
            raise UsageError("--note needs --user, and takes neither --conversation nor --lift")
        forget_note(opened, user, note, defer_purge)
        return
    if lift:
        if defer_purge:
            raise UsageError("--lift erases nothing, so it takes no --defer-purge")
        logger.info("lifted, at version %d", opened.lift(user, conversation_id=conversation))
        return
    result = opened.forget(user, conversation_id=conversation, purge=not defer_purge)
    done = f"erased {result.conversations:,} conversations and blocked the id"
    if not result.conversations:
        done = "only earlier versions held this id, which is now blocked"
    if not result.was_held:
        logger.warning(
            "no version of the store holds this id, so nothing was erased or purged; it is now "
            "blocked, which `forget --lift` undoes if it was mistyped"
        )
    else:
        report_purge(done, result.is_purged, defer_purge)


def _moment(written: str | None) -> datetime | None:
    if written is None:
        return None
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        raise UsageError(
            f"--as-of takes a time such as 2026-03-14T06:00, not {written!r}"
        ) from None
    return datetime.combine(moment, time.max) if len(written) <= len("2026-03-14") else moment


def _print_text(text: str) -> None:
    if text:
        print(text)
