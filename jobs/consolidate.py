"""`memcomp consolidate`, as an entry point for `ray job submit`; see docs/consolidate.md."""

from memcomp.cli.consolidate import consolidate_command
from memcomp.cli.main import run_alone

if __name__ == "__main__":
    run_alone(consolidate_command)
