"""The compiler's flags, for every command that compiles."""

import logging
from typing import TYPE_CHECKING, Annotated, cast

import typer

from memcomp.cli.flag_groups import flag_group
from memcomp.errors import UsageError
from memcomp.options import (
    DEFAULT_BUDGET_TOKENS,
    CompileOptions,
    FrontEndOptions,
    Style,
    Weights,
    as_day,
)
from memcomp.policy_file import as_policy

if TYPE_CHECKING:
    from memcomp.engines import EngineSpec

logger = logging.getLogger(__name__)

STYLES = "notes, profile, subjects, narrative or json."

TokenizerName = Annotated[
    str,
    typer.Option(
        "--tokenizer",
        metavar="NAME",
        help="Counts the budget: auto, a tiktoken encoding, or a Hugging Face name or folder.",
    ),
]
PolicyFile = Annotated[
    str | None,
    typer.Option("--policy", metavar="FILE", help="A TOML file of what to remember, and never."),
]
AsOf = Annotated[
    str | None,
    typer.Option(metavar="DATE", help="A policy's expiry counts from it.  [default: today, UTC]"),
]


def _compile_options(
    budget: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Tokens a memory.  [default: {DEFAULT_BUDGET_TOKENS}]"),
    ] = None,
    compression_ratio: Annotated[
        float | None,
        typer.Option(metavar="R", help="Instead of a budget: this share of each conversation."),
    ] = None,
    style: Annotated[str, typer.Option("--style", metavar="STYLE", help=STYLES)] = "notes",
    passes: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="The passes to run, in order; `none`; or all but some, as in -fold_facts.",
        ),
    ] = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=W", help="An importance weight, as in recency=2. Repeatable."),
    ] = None,
) -> CompileOptions:
    from memcomp.passes.manager import parse_passes

    if budget is not None and compression_ratio is not None:
        raise UsageError("give --budget or --compression-ratio, not both")
    return CompileOptions(
        DEFAULT_BUDGET_TOKENS if budget is None else budget,
        compression_ratio,
        cast(Style, style),
        None if passes is None else parse_passes(passes),
        Weights.from_mapping(dict(map(_weight, weight or ()))),
    )


def _weight(setting: str) -> tuple[str, float]:
    name, _, value = setting.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise UsageError(f"--weight takes NAME=NUMBER, not {setting!r}") from None


def _front_end_options(
    redact_secrets: Annotated[
        bool, typer.Option(help="Remove keys, passwords and card numbers before extraction.")
    ] = True,
    redact_contacts: Annotated[
        bool, typer.Option(help="Remove email addresses, phone numbers and street addresses.")
    ] = False,
    policy: PolicyFile = None,
    as_of: AsOf = None,
) -> FrontEndOptions:
    return FrontEndOptions(redact_secrets, redact_contacts, as_policy(policy), as_day(as_of))


def _engine(
    engine: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="One of `memcomp engines list`, or a pipeline as in stopwords+recent.",
        ),
    ] = "compiler",
    engine_option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="See `memcomp engines info NAME`. Repeatable."),
    ] = None,
    chunker: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="fixed, sentences or topics, for an engine that chunks."),
    ] = None,
    preprocess: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="people_only, drop_tools or drop_code. Repeatable."),
    ] = None,
) -> "EngineSpec":
    from memcomp.engines import EngineSpec

    return EngineSpec(engine, engine_options(engine_option), chunker, tuple(preprocess or ()))


def engine_options(assignments: list[str] | None) -> dict[str, str]:
    """Values stay text, because each engine declares the types of its own."""
    pairs = [assignment.partition("=") for assignment in assignments or ()]
    if not all(name.strip() and equals for name, equals, _ in pairs):
        raise UsageError("--engine-option takes NAME=VALUE")
    return {name.strip(): value for name, _, value in pairs}


def warn_of_unused(options: CompileOptions, engine: "EngineSpec") -> None:
    """Not an error, since a preset or a file may set them for every engine."""
    plain = CompileOptions(options.budget_tokens, options.compression_ratio)
    if options != plain and not engine.uses_compiler:
        logger.warning("the engine %s has no use for a style, passes or weights", engine.name)


with_engine = flag_group("engine", _engine)
with_compile_options = flag_group("compile_options", _compile_options)
with_compile_options_but_style = flag_group("compile_options", _compile_options, without=["style"])
with_front_end_options = flag_group("front_end_options", _front_end_options)
