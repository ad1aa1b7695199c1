"""The upgrade step that takes newly recognised secrets out of a store that 734a421 wrote."""

import shutil
from pathlib import Path

RELEASED = Path(__file__).parents[1] / "released" / "secrets"
SECRETS = ("pk4471908", "heron2291", "482913", "903477")


def test_consolidating_again_and_vacuuming_leaves_no_trace_of_them(nights):
    shutil.copytree(RELEASED / "store", nights.path)
    assert all(secret in nights.everything() for secret in SECRETS)
    nights(archives=[str(RELEASED / "night.jsonl")], tokenizer="gpt2")
    nights.store.vacuum(0)
    assert [secret for secret in SECRETS if secret in nights.everything()] == []
    assert all(word in nights.text("ada") for word in ("bees", "kayak"))
    assert "cello" in nights.text("una")
    assert nights.store.validate() == []
