"""`memcomp compress`, as an entry point for `ray job submit`; see docs/cluster.md."""

from memcomp.cli.compress import compress_command
from memcomp.cli.main import run_alone

if __name__ == "__main__":
    run_alone(compress_command)
