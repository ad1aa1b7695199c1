"""`memcomp compress`, as an entry point for `ray job submit`.

ray job submit --working-dir . -- python jobs/compress.py s3://logs/chats/ --out s3://memories/tonight
"""

from memcomp.cli.compress import compress_command
from memcomp.cli.main import run_alone

if __name__ == "__main__":
    run_alone(compress_command)
