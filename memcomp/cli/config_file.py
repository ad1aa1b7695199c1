"""`--config FILE`: a command's flags, from a TOML file. Flags on the command line win."""

import difflib
import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from memcomp.errors import UsageError


def _apply(context: typer.Context, path: Path | None) -> Path | None:
    if path is None:
        return None
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None
    parameters = {
        flag.removeprefix("--"): parameter
        for parameter in context.command.params
        for flag in parameter.opts
        if parameter.name != "config" and (flag.startswith("--") or not flag.startswith("-"))
    }
    defaults = {}
    for key, value in document.items():
        parameter = parameters.get(key.replace("_", "-"))
        if parameter is None:
            nearest = difflib.get_close_matches(key, parameters, n=1)
            hint = f"did you mean {nearest[0]!r}?" if nearest else "keys are the command's flags"
            raise UsageError(f"{path} has the unknown key {key!r}; {hint}")
        takes_list = parameter.multiple or parameter.nargs == -1
        defaults[str(parameter.name)] = _as_typed(value, takes_list, f"{key} in {path}")
    context.default_map = defaults
    return path


def _as_typed(value: Any, takes_list: bool, where: str) -> str | list[str]:
    """As text, so that a value is checked exactly as it would be on the command line."""
    values = value if takes_list and isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in values):
        raise UsageError(f"{where} must be {'a list of values' if takes_list else 'one value'}")
    return [str(item) for item in values] if takes_list else str(value)


ConfigFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        callback=_apply,
        is_eager=True,
        help="A TOML file whose keys are these flags, as in `budget = 1024`.",
    ),
]
