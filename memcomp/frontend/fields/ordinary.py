"""What people say of themselves whatever the product. jobs/fields makes these vectors."""

from functools import cache
from pathlib import Path

import numpy as np

from memcomp.llm.embeddings import Vectors

ORDINARY = Path(__file__).with_name("ordinary.npy")
STEPS = 400  # of a stored whole number, to 1


@cache
def ordinary_notes() -> Vectors:
    """A row for each cluster of notes: the mean of their MiniLM vectors."""
    return np.asarray(np.load(ORDINARY) / STEPS, np.float32)
