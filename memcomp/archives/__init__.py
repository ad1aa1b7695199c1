"""Archives of chat and agent logs in, conversations out. docs/archives.md is the manual.

Reading takes three steps, which a job can spread over workers: `plan` cuts the inputs into
shards, `read` turns a shard into records, and `assemble` turns a bucket of records into
conversations. `local` runs them in one process.
"""

from os import PathLike

from memcomp.archives.options import ReadOptions
from memcomp.conversation import Conversation

__all__ = ["ReadOptions", "read_one"]


def read_one(path: str | PathLike[str], options: ReadOptions | None = None) -> Conversation:
    """The one conversation or document in a file. Raises InputError if it has none or several."""
    from memcomp.archives.local import read_only_conversation  # keeps `memcomp --help` quick

    return read_only_conversation(str(path), options or ReadOptions())
