"""Turns a command line that is typed here into one that means the same on a cluster."""

import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from memcomp.cli.configured import ConfiguredCommand
from memcomp.errors import UsageError
from memcomp.settings.keys import Key, suggest
from memcomp.settings.masking import SECRET_VARIABLES, masked
from memcomp.workflows.submit import Submission
from memcomp.workflows.submit_paths import JobPaths

Context = Any  # Typer keeps its class private

_WHERE_TO_RUN = ("address", "cpus")
_INPUTS = ("archives", "data")
_SHIPPED = ("grid", "policy", "questions")  # small, and read by the driver alone
_NAME_OR_FOLDER = ("tokenizer", "model-tokenizer", "nli-model")
_FOLDER_OPTIONS = ("batch_dir", "cache_dir")  # as in --reader-option batch_dir=DIR
# The flags that may give each model a back end of its own, the strongest first.
_MODELS = {
    "model": (),
    "checkpoint": (),
    "reader": ("reader-option",),
    "judge": ("judge-option", "reader-option"),
}


def prepare_submission(context: Context, words: Sequence[str]) -> Submission:
    """Usage errors are raised here. Files, presets and variables become plain flags."""
    name, *arguments = words
    command = _job_command(context, name)
    with command.make_context(name, list(arguments), parent=context.find_root()) as parsed:
        given = _given(command, parsed, arguments)
    flags, positionals, paths = list[str](), list[str](), JobPaths()
    for key, values in given.items():
        parameter = command.parameters[key]
        placed = (_placed(command.keys[key], each, given, paths) for each in values)
        if parameter.param_type_name == "argument":
            positionals += placed
        elif parameter.is_flag:
            is_on = parsed.params[parameter.name]
            flags += parameter.opts[:1] if is_on else parameter.secondary_opts[:1]
        else:
            flags += [f"--{key}={each}" for each in placed]
    if any(
        name.startswith("files/grid/") for name in paths.files
    ):  # or else it is the cluster's own
        grid = Path(given["grid"][0]).expanduser().absolute()
        if "data-dir" not in given:  # its relative paths still start from the folder it lay in
            flags.append(f"--data-dir={grid.parent}")
        _check_grid(grid, paths, has_data_dir="data-dir" in given)
    return Submission([name, *flags, *positionals], paths)


def refuse_secret(flag: str, text: str) -> None:
    """This goes by the value, since a name such as `stop_token_ids` would mislead."""
    name, value = text.split("=", 1) if re.match(r"[\w-]+=", text) else (flag, text)
    kind = "key-env" if name.replace("_", "-").endswith("key-env") else ""
    if name in SECRET_VARIABLES or masked(kind, value) != value:
        raise UsageError(
            f"--{flag} seems to hold a secret, which the cluster would show to everyone with its "
            "token: put it in the nodes' environment"
        )


def _job_command(context: Context, name: str) -> ConfiguredCommand:
    for flag in ("--config", "--preset", "--no-config"):
        own = next(each for each in context.command.params if flag in each.opts)
        if getattr(context.get_parameter_source(own.name), "name", "") == "COMMANDLINE":
            raise UsageError(f"{flag} is the job's: put it after {name!r}")
    commands: dict[str, ConfiguredCommand] = context.find_root().command.configured
    jobs = [each for each, command in commands.items() if "address" in command.keys]
    if name not in jobs:
        hint = suggest(name, jobs, f"choose from {', '.join(jobs)}")
        raise UsageError(f"{name!r} is not a job that runs on a cluster; {hint}")
    return commands[name]


def _given(
    command: ConfiguredCommand, parsed: Context, arguments: Sequence[str]
) -> dict[str, list[str]]:
    """The values that were typed or set, as they were written."""
    typed = command.make_parser(parsed).parse_args(list(arguments))[0]
    given: dict[str, Any] = {
        key: setting.value
        for key, setting in command.settings_for(parsed, arguments).items()
        if key not in _WHERE_TO_RUN
    }
    for key, parameter in command.parameters.items():
        if typed.get(parameter.name) not in (None, ()):
            if key in _WHERE_TO_RUN:
                raise UsageError(f"--{key} is not for a submitted job, which uses its cluster")
            given[key] = typed[parameter.name]
    return {
        key: list(value) if isinstance(value, list | tuple) else [value]
        for key, value in given.items()
    }


def _placed(key: Key, value: str, given: Mapping[str, list[str]], paths: JobPaths) -> str:
    """The value, with any path in it as the job needs it."""
    if key.name in _SHIPPED:
        return paths.shipped(value, key.name)
    if key.name in _INPUTS:
        return paths.input(value)
    if key.is_path:
        return paths.shared(value)
    option, folder = _assignment(value) if key.name.endswith("-option") else ("", "")
    if option in _FOLDER_OPTIONS:
        return f"{option}={paths.shared(folder)}"
    refuse_secret(key.name, value)
    if option == "tokenizer":
        return f"{option}={paths.shared_if_here(folder)}"
    if _may_be_path(key.name, given):
        period = re.match(r"\d+=", value) if key.name == "checkpoint" else None
        start = period.end() if period else 0
        return value[:start] + paths.shared_if_here(value[start:])
    return value


def _may_be_path(key: str, given: Mapping[str, list[str]]) -> bool:
    """A server or a batch file takes a model's name as it is, even if a folder here has it."""
    if key == "embedder":
        return "embedder-url" not in given
    if key not in _MODELS:
        return key in _NAME_OR_FOLDER
    for flag in _MODELS[key]:
        if flag in given:
            return not {"base_url", "batch_dir"} & dict(map(_assignment, given[flag])).keys()
    return not {"base-url", "batch-dir"} & given.keys()


def _assignment(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    return name.replace("-", "_"), value


def _check_grid(grid: Path, paths: JobPaths, *, has_data_dir: bool) -> None:
    from memcomp.workflows.sweep_config import read_plan

    for trial in read_plan(grid).trials:
        job = trial.job
        if not has_data_dir:
            for location in filter(None, (*job.dataset.data, job.dataset.questions)):
                paths.input(location)
        models = filter(None, (job.reader, job.judge, *(c.model for c in trial.cells.values())))
        for model, option in itertools.product(models, _FOLDER_OPTIONS):
            folder = str(getattr(model.options, option) or "")
            if folder and "://" not in folder and not folder.startswith(("/", "~")):
                raise UsageError(
                    f"{grid}: give {option} an absolute path, or it would be in the job's "
                    "working folder, which the cluster deletes"
                )
