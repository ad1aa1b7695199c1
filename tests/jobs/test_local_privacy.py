import sys

import pytest

from tests.connections import assert_stays_on_loopback
from tests.sample_runs import SAMPLE, texts


@pytest.mark.ray
@pytest.mark.slow
def test_a_local_run_talks_and_listens_only_on_loopback(tmp_path, tokenizer, downloaded):
    arguments = [SAMPLE, "--out", tmp_path / "out", "--tokenizer", tokenizer.name]
    assert_stays_on_loopback([sys.executable, "-m", "memcomp", "compress", *arguments], tmp_path)
    assert len(texts(tmp_path / "out")) == 5
