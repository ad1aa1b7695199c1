"""The `memcomp` command."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from memcomp.cli import editing, memories, submit
from memcomp.cli.compare import compare_command
from memcomp.cli.compile import compile_command, explain_command
from memcomp.cli.compress import compress_command
from memcomp.cli.config import config_app
from memcomp.cli.configured import ConfiguredGroup
from memcomp.cli.consolidate import consolidate_command
from memcomp.cli.download import download_command
from memcomp.cli.engines import engines_app
from memcomp.cli.evaluate import evaluate_command
from memcomp.cli.generate import generate_command
from memcomp.cli.inspect import inspect_command
from memcomp.cli.local_cluster import cluster_app
from memcomp.cli.offload import offload_command, restore_command
from memcomp.cli.prototypes import prototypes_app
from memcomp.cli.score import score_command
from memcomp.cli.store import store_app
from memcomp.cli.study import study_command
from memcomp.cli.sweep import sweep_command
from memcomp.cli.ui import ui_command
from memcomp.cli.vectors import vectors_app
from memcomp.errors import MemcompError

_INTERRUPTED_EXIT_CODE = 130
_HELP_FLAGS = ["-h", "--help"]

app = typer.Typer(
    cls=ConfiguredGroup,
    add_completion=False,
    no_args_is_help=True,
    # A pretty traceback would print local variables, and with them users' text.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": _HELP_FLAGS},
)
app.command("compile")(compile_command)
app.command("explain")(explain_command)
app.command("inspect")(inspect_command)
app.command("compress")(compress_command)
app.command("consolidate")(consolidate_command)
app.command("show")(memories.show_command)
app.command("history")(memories.history_command)
app.command("diff")(memories.diff_command)
app.command("recall")(memories.recall_command)
app.command("query")(memories.query_command)
app.command("resume")(memories.resume_command)
app.command("remember")(editing.remember_command)
app.command("edit")(editing.edit_command)
app.command("forget")(memories.forget_command)
app.add_typer(store_app, name="store")
app.command("offload")(offload_command)
app.command("restore")(restore_command)
app.command("evaluate")(evaluate_command)
app.command("sweep")(sweep_command)
app.command("compare")(compare_command)
app.command("score")(score_command)
app.command("generate")(generate_command)
app.command("study")(study_command)
app.command("submit", context_settings=submit.SUBMIT_SETTINGS)(submit.submit_command)
app.command("status")(submit.status_command)
app.command("logs")(submit.logs_command)
app.command("stop")(submit.stop_command)
app.add_typer(cluster_app, name="cluster")
app.add_typer(engines_app, name="engines")
app.add_typer(prototypes_app, name="prototypes")
app.command("ui")(ui_command)
app.add_typer(vectors_app, name="vectors")
app.add_typer(config_app, name="config")
app.command("download")(download_command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from memcomp.tracking.code_version import package_version

        print(f"memcomp {package_version()}")
        raise typer.Exit


@app.callback()
def _memcomp(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Compile conversations into the most useful memory that fits a token budget.

    \b
    Examples:
      memcomp compile chat.json --budget 512
      memcomp compress logs/ --out runs/tonight
    """


def main() -> None:
    atexit.register(gc.freeze)  # or the exit spends a third of a second looking for cycles
    _run(app)


def run_alone(command: Callable[..., None]) -> None:
    """Run one command as a program of its own, as the scripts in jobs/ do."""
    name = next(each.name for each in app.registered_commands if each.callback is command)
    alone = typer.main.get_group(app).commands[str(name)]
    _run(lambda: alone.main(help_option_names=_HELP_FLAGS))


def _run(command: Callable[[], object]) -> None:
    """Run a command, with logs on standard error and one line for an expected failure."""
    handler = logging.StreamHandler(_CurrentStderr())
    handler.setFormatter(logging.Formatter("memcomp: %(message)s"))
    logger = logging.getLogger("memcomp")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
    try:
        command()
    except MemcompError as error:
        print(f"memcomp: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except SystemExit as ending:
        if ending.code == _INTERRUPTED_EXIT_CODE and "ray" in sys.modules:
            _flush_output()
            os._exit(_INTERRUPTED_EXIT_CODE)  # a Ray that was half started crashes in its teardown
        raise
    finally:
        _flush_output()


class _CurrentStderr:
    """Follows `sys.stderr`, which a progress bar replaces in order to keep logs above itself."""

    def write(self, text: str) -> None:
        sys.stderr.write(text)

    def flush(self) -> None:
        sys.stderr.flush()


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except BrokenPipeError:  # `memcomp ... | head` is not an error
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
