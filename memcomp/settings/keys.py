"""Which keys there are, and where each may be set."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from memcomp.errors import UsageError

PRESET = "preset"
# Their meaning differs from command to command, so they are set for one command at a time.
_PER_COMMAND = frozenset(
    {"conversation", "limit", "port", "sample", "since", "until", "user", "version"}
)
# A setting that someone has forgotten about must not choose what is overwritten or erased.
_PER_RUN = frozenset({"job-id", "note", "out", "state", "text"})
_PER_RUN_OF = {
    "consolidate": {"as-of"},
    "forget": {"conversation", "user"},
    "remember": {"field", "replaces", "until", "user"},
    "store.rollback": {"version"},
}

Value = str | list[str]


@dataclass(frozen=True, slots=True)
class Key:
    """A command's flag or argument. `command` is dotted, as in `store.vacuum`.

    `is_switch` marks an argument, or a flag such as `--yes` that no other flag turns off again.
    """

    command: str
    name: str
    takes_list: bool = False
    is_path: bool = False
    is_switch: bool = False

    @property
    def is_per_run(self) -> bool:
        """Only the command line and a `--config` file may give it."""
        own = _PER_RUN_OF.get(self.command, ())
        return self.is_switch or self.name in _PER_RUN or self.name in own

    @property
    def is_shared(self) -> bool:
        """It may be set for all commands at once."""
        return not self.is_per_run and self.name not in _PER_COMMAND


@dataclass(frozen=True, slots=True)
class Catalog:
    """The keys of each command, by name."""

    commands: Mapping[str, Mapping[str, Key]]

    def is_table(self, table: str) -> bool:
        return any(is_within(command, table) for command in self.commands)

    def under(self, table: str) -> list[Key]:
        """The keys of a command, of a group of commands or, for "", of all."""
        inside = (keys for command, keys in self.commands.items() if is_within(command, table))
        return [key for keys in inside for key in keys.values()]

    def find(self, table: str, name: str, where: str, *, per_run: bool = False) -> list[Key]:
        """The keys that `name` in `table` sets. With `per_run`, any key may stand anywhere."""
        known = self.under(table)
        keys = [key for key in known if key.name == name]
        if not keys:
            scope = f" for {table.replace('.', ' ')}" if table else ""
            hint = suggest(name, [*(key.name for key in known), PRESET])
            raise UsageError(f"{where} has the unknown key {name!r}{scope}; {hint}")
        if per_run:
            return keys
        lasting = [key for key in keys if not key.is_per_run]
        if not lasting:
            raise UsageError(
                f"{where} sets {name!r}, which belongs to one run: "
                "give it on the command line or in a --config file"
            )
        if not table and not any(key.is_shared for key in lasting):
            raise UsageError(
                f"{where} sets {name!r} for all commands, but its meaning differs among them: "
                f"set it for one, as in {lasting[0].command}.{name}"
            )
        return lasting


def is_within(command: str, table: str) -> bool:
    return not table or command == table or command.startswith(f"{table}.")


def suggest(name: str, known: Iterable[str], otherwise: str = "see `memcomp config show`") -> str:
    nearest = difflib.get_close_matches(name, sorted(set(known)), n=1, cutoff=0.4)
    return f"did you mean {nearest[0]!r}?" if nearest else otherwise
