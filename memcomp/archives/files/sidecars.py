"""Which files of a folder or zip are not conversations, and what the others learn from them."""

import posixpath
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from memcomp.archives.records import Unreadable
from memcomp.archives.values import as_dict, as_list, first_id, parse_json, unwrap_json

MAX_SIDECAR_BYTES = 16 << 20
READ_SIDECARS = ("user.json", "users.json", "export_manifest.json")

_EXPORTED = re.compile(r"conversations(-\d+)?\.(json|zip)")
_EXPORT_SIDECAR = re.compile(
    r"(users?|projects|memories|message_feedback|shared_conversations|model_comparisons"
    r"|export_manifest|group_chats|user_settings|shopping|sora|login_history)(-\d+)?\.(json|zip)"
    r"|chat\.html|manifest[\w-]*\.json"
)
_PRIVACY_PORTAL = re.compile(r"(.*/|)User Online Activity/Conversations__[^/]*\.zip")
_UPLOAD = re.compile(r"(^|/)file[-_][0-9A-Za-z]{4,}[^/]*$|\.dat$")
_SYSTEM_FILE = re.compile(
    r"(^|/)(\.(?!claude/|codex/|\.?/)|(__MACOSX|_delta_log|_temporary|_spark_metadata)/"
    r"|(_SUCCESS|_metadata|_common_metadata|_(committed|started)_\d+|Thumbs\.db|desktop\.ini)$)"
)
_ABOUT_THE_DATA = re.compile(r"(?i)(^|/)(readme|([\w-]+-)?licen[cs]e|notice|changelog)(\.\w+)?$")
_AGENT_SIDECAR = re.compile(r"(^|/)(subagents/|tool-results/|sessions-index\.json$)|\.meta\.json$")
_AGENT_FOLDER = re.compile(
    r"(.*/\.(?:claude|codex))/.*\.jsonl|(.*\bprojects/[^/]+)/[0-9a-f-]{36}\.jsonl"
)
_MAYBE_SIDECAR = re.compile(r"(^|/)(history|session_index|manifest)\.jsonl?$|(^|/)scores/")


class Standing(NamedTuple):
    """`ignored` says why a file is not read. A `doubtful` one is read only for the logs in it.

    `account` owns the export that the file is in, and `missing` are the files that it promises
    in vain.
    """

    ignored: str | None = None
    doubtful: bool = False
    account: str | None = None
    missing: tuple[str, ...] = ()


def survey(files: Mapping[str, str | None], read: Callable[[str], bytes]) -> dict[str, Standing]:
    """`files` maps each path to the part that a search found, or None if the user named it."""
    names_by_folder: dict[str, set[str]] = {}
    for path in files:
        folder, name = posixpath.split(path)
        names_by_folder.setdefault(folder, set()).add(name)
    accounts = {
        folder: _find_account(folder, names, read)
        for folder, names in names_by_folder.items()
        if any(map(_EXPORTED.fullmatch, names)) and any(map(_EXPORT_SIDECAR.fullmatch, names))
    }
    agent_folders = {
        found[1] or found[2] for path in files if (found := _AGENT_FOLDER.fullmatch(path))
    }
    portals = tuple({found[1] for path in files if (found := _PRIVACY_PORTAL.fullmatch(path))})
    standings = {}
    for path, found_as in files.items():
        folder, name = posixpath.split(path)
        folders = _folders_above(path)
        export = next((above for above in folders if above in accounts), None)
        if name == "export_manifest.json":
            missing = _find_missing(read(path), folder, files)
            standings[path] = Standing("an export's manifest", missing=missing)
        elif export is not None and (_EXPORT_SIDECAR.fullmatch(name) or _UPLOAD.search(path)):
            standings[path] = Standing("part of an export, but not its conversations")
        elif found_as is not None and (reason := _why_ignored(found_as)):
            standings[path] = Standing(reason)
        elif export is not None and _EXPORTED.fullmatch(name):
            standings[path] = Standing(account=accounts[export])
        else:
            is_beside_logs = (
                export is not None
                or (path.startswith(portals) and not _PRIVACY_PORTAL.fullmatch(path))
                or not agent_folders.isdisjoint(folders)
            )
            doubtful = found_as is not None and (is_beside_logs or _MAYBE_SIDECAR.search(found_as))
            standings[path] = Standing(doubtful=bool(doubtful))
    return standings


def _why_ignored(path: str) -> str | None:
    if _SYSTEM_FILE.search(path):
        return "a hidden or system file"
    if _ABOUT_THE_DATA.search(path):
        return "a note about the data"
    if _AGENT_SIDECAR.search(path):
        return "a coding agent's working file, not a session"
    return None


def _folders_above(path: str) -> list[str]:
    folders = []
    while (parent := posixpath.dirname(path)) != path:
        folders.append(path := parent)
    return folders


def _find_account(folder: str, names: set[str], read: Callable[[str], bytes]) -> str | None:
    for name in names & {"user.json"} or names & {"users.json"}:
        users = _load(read(posixpath.join(folder, name)))
        only = users[0] if isinstance(users, list) and len(users) == 1 else users
        with suppress(Unreadable):
            return first_id(as_dict(only), "id", "uuid")
    return None


def _find_missing(manifest: bytes, folder: str, files: Mapping[str, object]) -> tuple[str, ...]:
    logical = as_dict(as_dict(_load(manifest)).get("logical_files"))
    listed = as_list(as_dict(logical.get("conversations.json")).get("files"))
    return tuple(
        name
        for name in listed
        if isinstance(name, str) and posixpath.join(folder, name) not in files
    )


def _load(data: bytes) -> object:
    """A damaged sidecar tells nothing, and the conversations beside it are still read."""
    try:
        return unwrap_json(parse_json(data.decode("utf-8-sig")))
    except (ValueError, RecursionError):
        return None
