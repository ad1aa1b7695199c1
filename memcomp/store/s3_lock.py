"""One writer for a folder in S3: an object that is taken and renewed by conditional writes.

A killed job cannot give its lock back, so a lock lapses when it is not renewed. Its age is read
from the server's clock alone.
"""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, NamedTuple

import botocore.session
from botocore import UNSIGNED
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from memcomp.archives.files.locations import S3Settings, s3_settings
from memcomp.errors import MemcompError
from memcomp.store.errors import FolderInUse, StorageError

RENEWAL_S = 5.0
LAPSE_S = 60.0

_CONDITION_FAILED = (404, 409, 412)

logger = logging.getLogger(__name__)


class LockLost(MemcompError):
    """This job was silent for so long that another one took its folder."""


class _Seen(NamedTuple):
    holder: str
    etag: str
    age_s: float


@dataclass(frozen=True, slots=True)
class S3Lock:
    """It pickles, so that a worker can check it before each write."""

    folder: str
    name: str
    holder: str

    def require_held(self) -> None:
        seen = self._look()
        if seen is None or seen.holder != self.holder:
            raise LockLost(f"this job has lost its lock on {self.folder}, and writes no more there")

    def take(self) -> None:
        """A lock that is renewed is a live job's. A silent one is waited for until it lapses."""
        first = seen = self._look()
        has_told = False
        while seen and seen.age_s < LAPSE_S:
            if seen.age_s > 2 * RENEWAL_S and not has_told:
                wait_s, has_told = LAPSE_S - seen.age_s, True
                logger.warning("waiting %.0f s for a silent job's lock on %s", wait_s, self.folder)
            time.sleep(RENEWAL_S / 5)
            seen = self._look()
            if seen is None or (first and seen.etag != first.etag):  # also if it has just ended
                raise FolderInUse(self.folder)
        if not self._put(seen):
            self._require_own_write()

    def renew(self) -> bool:
        """False once it is lost."""
        seen = self._look()
        if seen is None or seen.holder != self.holder:
            return False
        self._put(seen)  # if another job came between, the next look shows it
        return True

    def release(self) -> None:
        # Once it is renewed, nobody may take it before it is deleted.
        seen = self._look()
        if seen and seen.holder == self.holder and self._put(seen):
            self._call("delete_object")

    def _require_own_write(self) -> None:
        """A write whose answer was lost is sent again, and then fails against itself."""
        seen = self._look()
        if seen is None or seen.holder != self.holder:
            raise FolderInUse(self.folder)

    def _look(self) -> _Seen | None:
        found = self._call("head_object")
        if found is None:
            return None
        now = parsedate_to_datetime(found["ResponseMetadata"]["HTTPHeaders"]["date"])
        metadata = {key.lower(): value for key, value in found["Metadata"].items()}
        age_s = (now - found["LastModified"]).total_seconds()
        return _Seen(metadata.get("holder", ""), found["ETag"], age_s)

    def _put(self, over: _Seen | None) -> bool:
        condition = {"IfMatch": over.etag} if over else {"IfNoneMatch": "*"}
        body = uuid.uuid4().hex.encode()  # an ETag is a hash of it, and must differ each time
        metadata = {"holder": self.holder}
        return self._call("put_object", Body=body, Metadata=metadata, **condition) is not None

    def _call(self, operation: str, **arguments: object) -> Any:
        """None if the object is missing, or is not as the condition says."""
        bucket, _, key = f"{self.folder}/{self.name}".removeprefix("s3://").partition("/")
        try:
            return getattr(_client(s3_settings()), operation)(Bucket=bucket, Key=key, **arguments)
        except ClientError as error:
            status = error.response["ResponseMetadata"]["HTTPStatusCode"]
            if status in _CONDITION_FAILED and error.response["Error"]["Code"] != "NoSuchBucket":
                return None
            cause = "the server takes no conditional writes" if status == 501 else str(error)
            raise StorageError(f"cannot lock {self.folder}: {cause}") from error
        except BotoCoreError as error:
            raise StorageError(f"cannot lock {self.folder}: {error}") from error


@contextmanager
def holding(folder: str, name: str) -> Iterator[S3Lock]:
    lock, ended = S3Lock(folder, name, uuid.uuid4().hex), threading.Event()

    def keep() -> None:
        while not ended.wait(RENEWAL_S):
            with suppress(StorageError):  # an outage costs the lock only if another job takes it
                if not lock.renew():
                    return

    lock.take()
    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield lock
    finally:
        ended.set()
        keeper.join()
        with suppress(StorageError):  # it lapses
            lock.release()


@cache
def _client(settings: S3Settings) -> Any:
    """Arrow, which moves the data, has no conditional writes."""
    config = Config(
        signature_version=UNSIGNED if settings.is_anonymous else None,
        connect_timeout=10,
        read_timeout=15,
        retries={"mode": "standard"},
        request_checksum_calculation="when_required",  # not every server knows the newer ones
    )
    endpoint = settings.endpoint
    if endpoint and "://" not in endpoint:  # as Arrow reads it
        endpoint = f"https://{endpoint}"
    return botocore.session.Session().create_client(
        "s3", settings.region, endpoint_url=endpoint, config=config
    )
