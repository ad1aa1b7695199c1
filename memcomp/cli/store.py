"""`memcomp store`: upkeep of the whole store."""

import logging
from typing import Annotated, Any

import typer

from memcomp.cli.store_options import AsJson, StorePath, open_store, print_json, with_embedder
from memcomp.errors import MemcompError, UsageError

store_app = typer.Typer(
    no_args_is_help=True,
    help="""Make, check and tidy a memory store.

    \b
    Example:
      memcomp store stats --store memory/
    """,
)

logger = logging.getLogger(__name__)


@store_app.command()
def init(
    store: StorePath,
    buckets: Annotated[
        int | None, typer.Option(metavar="N", help="Fixed for good.  [default: 256]")
    ] = None,
) -> None:
    """Make an empty store. `consolidate` does so too, with the default buckets.

    \b
    Example:
      memcomp store init --store memory/ --buckets 1024
    """
    from memcomp.store.memories.memory_store import MemoryStore

    version = MemoryStore.create(store, buckets=buckets).history()[0].version
    logger.info("the store is ready, at version %d", version)


@store_app.command()
def stats(store: StorePath, as_json: AsJson = False) -> None:
    """Count the users, conversations, units and bytes, and name the policy.

    \b
    Example:
      memcomp store stats --store memory/ --json
    """
    opened = open_store(store)
    counts, policy = opened.stats(), opened.policy
    excluded = [topic.name for topic in policy.exclude]
    if as_json:
        print_json(
            counts | ({"policy": policy.fingerprint, "excludes": excluded} if policy.is_set else {})
        )
        return
    for name, count in counts.items():
        print(f"{name.replace('_', ' '):<16}{count:,}")
    if policy.is_set:
        print(f"{'policy':<16}{policy.fingerprint}")
        print(f"{'excludes':<16}{', '.join(excluded) or 'nothing'}")


@store_app.command()
@with_embedder
def validate(
    store: StorePath,
    repair: Annotated[
        bool, typer.Option("--repair", help="Rebuild texts, vectors and linked IR first.")
    ] = False,
    *,
    chosen_embedder: Any,
) -> None:
    """Read every file and user. Prints the faults, and exits 1 if there are any.

    \b
    Example:
      memcomp store validate --store memory/ --repair
    """
    opened = open_store(store, chosen_embedder)
    if repair:
        logger.info("repaired %d users", opened.repair())
    faults = opened.validate()
    for fault in faults:
        print(f"{fault.file}: {f'{fault.user_id!r}: ' if fault.user_id else ''}{fault.problem}")
    if faults:
        is_mild = all(fault.is_repairable for fault in faults)
        remedy = "add --repair" if is_mild else "`store rollback` restores an earlier version"
        raise MemcompError(f"{len(faults):,} faults: {remedy}")
    logger.info("the store is sound")


@store_app.command()
@with_embedder
def rollback(
    store: StorePath,
    version: Annotated[int, typer.Option(metavar="N", help="A version from `history`.")],
    *,
    chosen_embedder: Any,
) -> None:
    """Make an earlier version the newest. What was forgotten stays forgotten.

    \b
    Example:
      memcomp store rollback --store memory/ --version 3
    """
    newest = open_store(store, chosen_embedder).rollback(version)
    logger.info("version %d has the memories of version %d", newest, version)


@store_app.command()
def vacuum(
    store: StorePath,
    retain_hours: Annotated[
        float, typer.Option(metavar="H", help="Keep the versions of so many hours.")
    ] = 168,
) -> None:
    """Delete the files of old versions and dead runs, and carry out deferred purges.

    \b
    Example:
      memcomp store vacuum --store memory/ --retain-hours 48
    """
    result = open_store(store).vacuum(retain_hours)
    logger.info("deleted %d files; versions from %d on remain", result.files, result.oldest_version)


@store_app.command()
def clear(
    store: StorePath,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm it.")] = False,
) -> None:
    """Remove every user. Until a vacuum, `rollback` undoes it. Blocks stay.

    \b
    Example:
      memcomp store clear --store memory/ --yes
    """
    opened = open_store(store)
    if not yes:
        raise UsageError("this removes every user's memory: add --yes")
    logger.info("the store is empty, at version %d", opened.clear())
