"""The terms on which one user's conversations are kept."""

from dataclasses import dataclass
from datetime import date

from memcomp.linking.policies.own_exclusions import OwnExclusion
from memcomp.policy import Policy


@dataclass(frozen=True, slots=True)
class Terms:
    """An era ends when the policy is loosened, and what it withheld may then be read again.

    An undated turn that has no day yet is given `undated_on`.
    """

    policy: Policy
    era: int
    as_of: date
    undated_on: date
    own: tuple[OwnExclusion, ...] = ()
