"""Which field a statement belongs in, by how much nearer it is to that than to anything else."""

from functools import lru_cache

import numpy as np

from memcomp.frontend.fields.statements import Statement
from memcomp.frontend.forget.meaning import unit_vectors
from memcomp.policy import Field

_NEAR, _LEAD = 0.6, 0.05


class Matcher:
    def __init__(self, fields: tuple[Field, ...]) -> None:
        self._vectors = {
            each.name: unit_vectors([each.description or each.name, *each.examples])
            for each in fields
        }

    def field_for(self, statement: Statement) -> str:
        """Empty where none fits."""
        [vector] = unit_vectors([f"{statement.question} {statement.words}".strip()])
        scores = [(float(np.max(each @ vector)), name) for name, each in self._vectors.items()]
        (best, name), (second, _) = sorted([*scores, (0.0, "")], reverse=True)[:2]
        return name if best >= _NEAR and best - second >= _LEAD else ""


@lru_cache(maxsize=8)
def matcher_for(fields: tuple[Field, ...]) -> Matcher:
    return Matcher(fields)
