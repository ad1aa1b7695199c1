"""The Delta log: which files make up each version. It holds file names and counts, and no text."""

import json
import os
import re
import secrets
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable
from deltalake.exceptions import CommitFailedError, DeltaError
from deltalake.transaction import (
    AddAction,
    CommitProperties,
    PostCommitHookProperties,
    RemoveAction,
)

from memcomp.errors import MemcompError, UsageError
from memcomp.store.folder import Folder, StorageError
from memcomp.store.memories.buckets import DEFAULT_BUCKETS, BucketFile, bucket_for
from memcomp.store.memories.rows import FORMAT_VERSION, TABLE_SCHEMA
from memcomp.store.memories.tombstones import key_properties
from memcomp.store.spill import SLOTS

STATE = "_memcomp"

_LOG = "_delta_log"
_FORMAT, _BUCKETS = "memcomp.format_version", "memcomp.buckets"
_HARMLESS = {_LOG, STATE, ".DS_Store", "Thumbs.db", "lost+found"}
_CREDENTIALS = (
    "AWS_ACCESS_KEY_ID",
    "AWS_PROFILE",
    "AWS_SHARED_CRED",
    "AWS_WEB_ID",
    "AWS_CONTAINER",
)

Changes = Mapping[int, BucketFile | None]  # None empties a bucket


class Conflict(MemcompError):
    """Another writer committed first."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    version: int
    buckets: int
    files: Mapping[int, BucketFile]

    def file_of(self, user_id: str) -> BucketFile | None:
        return self.files.get(bucket_for(user_id, self.buckets))

    @property
    def user_files(self) -> dict[int, BucketFile]:
        return {bucket: file for bucket, file in sorted(self.files.items()) if bucket >= 0}


@dataclass(frozen=True, slots=True)
class Commit:
    version: int
    time: datetime
    operation: str
    counts: Mapping[str, int]


class Log:
    """Threads may share one."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.folder = _folder(location)
        if not _has_log(self.folder):
            raise UsageError(
                f"there is no memory store at {self.folder.uri}: `memcomp consolidate` makes one"
            )
        self._lock = threading.Lock()
        self._table = self._load()
        self._latest = self._snapshot(self._table)
        self.properties = self._table.metadata().configuration

    @classmethod
    def create(cls, location: str | os.PathLike[str], buckets: int = DEFAULT_BUCKETS) -> "Log":
        """Open the store, after making it if the folder is new or empty."""
        if not 1 <= buckets <= SLOTS:
            raise UsageError(f"--buckets is from 1 to {SLOTS}, not {buckets}")
        folder = _folder(location)
        if not _has_log(folder):
            if foreign := sorted(set(folder.entries()) - _HARMLESS):
                raise UsageError(
                    f"{folder.uri} is no memory store, and holds {foreign[0]}: "
                    "give --store a new or empty folder"
                )
            properties = {_FORMAT: str(FORMAT_VERSION), _BUCKETS: str(buckets)}
            try:
                with _explained(folder):
                    DeltaTable.create(
                        folder.uri,
                        TABLE_SCHEMA,
                        partition_by=["bucket"],
                        configuration=properties | key_properties(secrets.token_hex(32)),
                        storage_options=_storage_options(folder),
                        commit_properties=_described("init", {}),
                        raise_if_key_not_exists=False,
                    )
            except StorageError:
                if not _has_log(folder):  # else another run was quicker
                    raise
        return cls(location)

    def latest(self) -> Snapshot:
        with self._lock, _explained(self.folder):
            self._table.update_incremental()
            if self._table.version() != self._latest.version:
                self._latest = self._snapshot(self._table)
            return self._latest

    def at(self, version: int) -> Snapshot:
        latest = self.latest()
        if not 0 <= version <= latest.version:
            raise UsageError(f"there is no version {version}: the newest is {latest.version}")
        return latest if version == latest.version else self._snapshot(self._load(version))

    def history(self) -> list[Commit]:
        """The newest first."""
        self.latest()
        with self._lock, _explained(self.folder):
            entries = list(self._table.history())
        commits = []
        for entry in entries:
            counts = json.loads(entry.get("memcomp", "{}"))
            operation = counts.pop("operation", entry.get("operation", "").lower())
            moment = datetime.fromtimestamp(entry["timestamp"] / 1000, UTC)
            commits.append(Commit(entry["version"], moment, operation, counts))
        return commits

    def commit(
        self, base: Snapshot, changes: Changes, operation: str, counts: Mapping[str, int]
    ) -> int:
        """Make `changes` the version after `base`, or raise Conflict if there is one already."""
        written = {bucket: file for bucket, file in changes.items() if file}
        if not all(self.folder.map(self.folder.exists, [file.path for file in written.values()])):
            raise StorageError("files of this run were deleted before its commit: run it again")
        now_ms = int(time.time() * 1000)
        actions: list[AddAction | RemoveAction] = [
            RemoveAction(old.path, True, now_ms, old.size, {"bucket": str(bucket)})
            for bucket in changes
            if (old := base.files.get(bucket))
        ]
        for bucket, file in written.items():
            stats = json.dumps({"numRecords": file.rows})  # any other would be users' text
            actions.append(
                AddAction(file.path, file.size, {"bucket": str(bucket)}, now_ms, True, stats)
            )
        table = self._load(base.version)
        with _explained(self.folder):
            try:
                table.create_write_transaction(
                    actions,
                    "append",
                    table.schema(),
                    ["bucket"],
                    commit_properties=_described(operation, counts),
                    post_commithook_properties=PostCommitHookProperties(cleanup_expired_logs=False),
                )
            except CommitFailedError:
                if self.latest().version == base.version:
                    raise
                # A request that was sent twice can lose to itself.
                won = self.at(base.version + 1).files
                if not written or any(won.get(at) != file for at, file in written.items()):
                    raise Conflict(f"another run is changing {self.folder.uri}") from None
        return base.version + 1

    def _load(self, version: int | None = None) -> DeltaTable:
        with _explained(self.folder):
            options = _storage_options(self.folder)
            return DeltaTable(self.folder.uri, version=version, storage_options=options)

    def _snapshot(self, table: DeltaTable) -> Snapshot:
        properties, uri = table.metadata().configuration, self.folder.uri
        version = properties.get(_FORMAT)
        if version is None:
            raise UsageError(f"{uri} is a Delta table, but no memory store")
        if not version.isdecimal() or int(version) > FORMAT_VERSION:
            raise UsageError(
                f"the store at {uri} has format version {version}, and this memcomp reads up to "
                f"{FORMAT_VERSION}: upgrade memcomp"
            )
        added = pa.table(table.get_add_actions(flatten=True))
        names = ("partition.bucket", "path", "size_bytes", "num_records")
        columns = [added[name].to_pylist() for name in names] if added.num_rows else []
        files = {bucket: BucketFile(*rest) for bucket, *rest in zip(*columns, strict=True)}
        if len(files) != added.num_rows:
            raise StorageError(f"another tool has added files to {uri}; only memcomp may write")
        return Snapshot(table.version(), int(properties[_BUCKETS]), files)


def _folder(location: str | os.PathLike[str]) -> Folder:
    if not os.fspath(location):
        raise UsageError("--store must name a folder")
    folder = Folder(location, staging=f"{STATE}/staging")
    if re.search(r"%[0-9a-fA-F]{2}" if folder.is_local else "[%#?]", folder.uri):
        raise UsageError(f"deltalake would read {folder.uri} as a URL: choose a plainer name")
    if folder.is_file():
        raise UsageError(f"{folder.uri} is a file, and a store is a folder")
    return folder


def _has_log(folder: Folder) -> bool:
    return any(name.endswith(".json") for name in folder.entries(_LOG))


def _described(operation: str, counts: Mapping[str, int]) -> CommitProperties:
    # Without retries, since Delta would let a run pass a `forget` that touched other files.
    description = json.dumps({"operation": operation, **counts})
    return CommitProperties({"memcomp": description}, max_commit_retries=0)


def _storage_options(folder: Folder) -> dict[str, str]:
    """The endpoint and region that Arrow uses for the data files. Commits are conditional puts."""
    if folder.is_local:
        return {}
    options, env = {"conditional_put": "etag"}, os.environ
    if endpoint := env.get("AWS_ENDPOINT_URL_S3") or env.get("AWS_ENDPOINT_URL"):
        region = env.get("AWS_REGION") or env.get("AWS_DEFAULT_REGION") or "us-east-1"
        options |= {"AWS_ENDPOINT_URL": endpoint, "AWS_REGION": region}
        options["AWS_ALLOW_HTTP"] = str(endpoint.startswith("http://")).lower()
        has_keys = any(name.startswith(_CREDENTIALS) and env[name] for name in env)
        if not has_keys and not (Path.home() / ".aws").exists():
            options["AWS_SKIP_SIGNATURE"] = "true"  # else it asks EC2's metadata address for keys
    return options


@contextmanager
def _explained(folder: Folder) -> Iterator[None]:
    try:
        yield
    except (DeltaError, OSError) as error:
        cause = " ".join(str(error).split())[:300]
        raise StorageError(f"cannot use the Delta log of {folder.uri}: {cause}") from error
