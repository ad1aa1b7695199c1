"""One user's stored conversations with tonight's, as both the model stage and the last one need."""

from dataclasses import dataclass

from memcomp.linking.policies.keeping import Change, Kept, keep
from memcomp.linking.settings import MemorySettings
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser
from memcomp.workflows.consolidate_admit import AdmittedPart
from memcomp.workflows.consolidate_policy import Tonight


@dataclass(frozen=True, slots=True)
class Merger:
    tombstones: Tombstones
    tonight: Tonight
    settings: MemorySettings

    def __call__(self, admitted: AdmittedPart, user: StoredUser, *, with_new: bool = True) -> Kept:
        name = user.user_id
        change = Change(
            user.policy,
            admitted.learnt.asked.get(name, ()),
            admitted.arrivals(name) if with_new else (),
            self.tombstones.requests(name),
        )
        terms = self.tonight.terms(name, admitted.learnt)
        return keep(user.sources, change, terms, self.settings.compile.passes)
