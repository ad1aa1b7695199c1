"""What a folder's readers and writers raise."""

from memcomp.errors import MemcompError


class StorageError(MemcompError):
    """A file cannot be read or written."""


class FolderInUse(MemcompError):
    def __str__(self) -> str:
        return f"another job is writing to {self.args[0]}"
