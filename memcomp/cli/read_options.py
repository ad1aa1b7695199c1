"""The readers' flags, for every command that takes archives."""

from datetime import datetime, time
from typing import Annotated, cast

import typer

from memcomp.archives.limits import DEFAULT_MAX_EXPANSION, DEFAULT_MAX_REJECT_RATE
from memcomp.archives.options import COLUMN_FIELDS, DateOrder, ReadOptions
from memcomp.cli.flag_groups import flag_group
from memcomp.errors import InputError, UsageError

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t"}


def _read_options(
    user: Annotated[
        str | None, typer.Option(metavar="ID", help="The user of conversations that name none.")
    ] = None,
    user_field: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="The field with the user id, as in metadata.customer."),
    ] = None,
    user_from_path: Annotated[
        str | None,
        typer.Option(
            metavar="PATTERN", help="Where a file's path has the user id, as in 'logs/{user}/'."
        ),
    ] = None,
    messages_field: Annotated[
        str | None, typer.Option(metavar="PATH", help="The field with a record's list of messages.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=NAME",
            help=f"A table's column for one of: {', '.join(COLUMN_FIELDS)}. Repeatable.",
        ),
    ] = None,
    role: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VALUE=ROLE",
            help="What a role in the data means: user, assistant, tool, system or skip. "
            "The value * stands for all unknown ones. Repeatable.",
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Only conversations with a message at or after this."),
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="Only conversations with a message at or before this. A date means its end.",
        ),
    ] = None,
    date_order: Annotated[
        str | None, typer.Option(metavar="ORDER", help="How to read 01/02/24: dmy, mdy or ymd.")
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="The zone of times that name none, as in Europe/Paris."),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For text that is not Unicode or Windows-1252."),
    ] = None,
    delimiter: Annotated[
        str | None, typer.Option(metavar="CHAR", help="A table's delimiter, if it is not found.")
    ] = None,
    call_name: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="In trace logs, read only calls so named. Repeatable."),
    ] = None,
    skip_call: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="In trace logs, skip calls so named. Repeatable."),
    ] = None,
    include_do_not_remember: Annotated[
        bool,
        typer.Option(
            "--include-do-not-remember", help="Also read chats marked not to be remembered."
        ),
    ] = False,
    max_expansion: Annotated[
        int, typer.Option(metavar="N", help="How many times its size a file may unpack to.")
    ] = DEFAULT_MAX_EXPANSION,
    max_reject_rate: Annotated[
        float,
        typer.Option(metavar="R", help="Fail above this share of rejects, once there are over 10."),
    ] = DEFAULT_MAX_REJECT_RATE,
) -> ReadOptions:
    order = cast(DateOrder | None, date_order and date_order.lower())
    return ReadOptions(
        user=user,
        user_field=user_field,
        user_from_path=user_from_path,
        messages_field=messages_field,
        columns=tuple(map(_column, column or ())),
        roles=tuple(map(_role, role or ())),
        since=_bound("--since", since, order),
        until=_bound("--until", until, order),
        date_order=order,
        timezone=timezone,
        encoding=encoding,
        delimiter=_DELIMITER_NAMES.get(delimiter or "", delimiter),
        call_names=tuple(call_name or ()),
        skip_calls=tuple(skip_call or ()),
        include_do_not_remember=include_do_not_remember,
        max_expansion=max_expansion,
        max_reject_rate=max_reject_rate,
    )


def _column(setting: str) -> tuple[str, str]:
    field, _, name = setting.partition("=")
    if not name:
        raise UsageError(f"--column takes FIELD=NAME, as in text=BODY, not {setting!r}")
    return field.strip().lower(), name


def _role(setting: str) -> tuple[str, str]:
    value, equals, role = setting.rpartition("=")
    if not equals:
        raise UsageError(f"--role takes VALUE=ROLE, as in buyer=user, not {setting!r}")
    return value, role.strip().lower()


def _bound(flag: str, written: str | None, order: DateOrder | None) -> datetime | None:
    if written is None:
        return None
    from memcomp.archives.times import Clock

    try:
        moment = Clock(order).parse(written)
    except InputError as error:
        raise UsageError(f"{flag}: {error}") from None
    if moment is None:
        raise UsageError(f"{flag} takes a date or time, as in 2026-03-14, not {written!r}")
    is_day = moment.tzinfo is None and moment.time() == time.min and ":" not in written
    return datetime.combine(moment, time.max) if is_day and flag == "--until" else moment


with_read_options = flag_group("read_options", _read_options)
