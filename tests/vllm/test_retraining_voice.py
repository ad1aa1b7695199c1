"""The job that retrains the networks for voice. It is here because it needs PyTorch."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from memcomp.conversation import Message
from memcomp.frontend.voice.hearing import hear
from memcomp.frontend.voice.network import Networks

pytestmark = pytest.mark.vllm

JOB = Path(__file__).parents[2] / "jobs" / "voice"


def test_it_writes_networks_that_the_package_can_run(tmp_path):
    shutil.copy(JOB / "chats/k01.txt", tmp_path)
    options = ["--chats", tmp_path, "--out", tmp_path, "--epochs", "2", "--layers", "1"]
    done = subprocess.run(
        [sys.executable, JOB / "train_voice.py", *options, "--hold-out", "2"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "held out: 33 chats" in done.stdout
    [spans] = hear([Message("user", "I live in Tartu. I keep bees.")], Networks(tmp_path))
    assert spans[0].start == 0
    assert all(0 < span.own < 1 for span in spans)
