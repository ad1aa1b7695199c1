"""The model stage, followed by a new profile summary for each user whom tonight changes.

Both run in the same workers, so that one pool of GPUs serves them.
"""

from dataclasses import dataclass

from memcomp.frontend.model.asking import Asker, together
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.model.summaries import summarise
from memcomp.ir.units import Memory
from memcomp.linking.arrivals import merge
from memcomp.linking.compile_user import optimized_ir
from memcomp.linking.profile import lasting_notes, to_profile
from memcomp.linking.settings import MemorySettings
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import read_user
from memcomp.store.memories.log import Snapshot
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser
from memcomp.workflows.consolidate_admit import AdmittedPart
from memcomp.workflows.model_pool import Unanswered
from memcomp.workflows.model_stage import EnrichPart, ModelStage


@dataclass(frozen=True, slots=True)
class ProfileStage:
    model: ModelStage
    store: Folder
    base: Snapshot
    tombstones: Tombstones
    settings: MemorySettings

    def open(self) -> "RefreshProfiles":
        return RefreshProfiles(self, self.model.open())

    def linked(self, admitted: AdmittedPart, name: str) -> Memory:
        user = StoredUser(name, read_user(self.store, self.base.file_of(name), name))
        merged = merge(user.sources, self.tombstones.requests(name), admitted.arrivals(name))
        return optimized_ir(merged.sources, self.settings)


@dataclass(frozen=True, slots=True)
class RefreshProfiles:
    stage: ProfileStage
    enrich: EnrichPart

    def __call__(self, admitted: AdmittedPart) -> AdmittedPart | Unanswered:
        if isinstance(outcome := self.enrich(admitted), Unanswered):
            return outcome
        client = self.enrich.front_end.client
        memories = {name: self.stage.linked(admitted, name) for name in admitted.joined}
        askers = {name: Asker(client) for name in memories}
        work = [
            summarise(
                askers[name],
                lasting_notes(memory),
                {entity.id: entity.name for entity in memory.entities},
                memory.language,
            )
            for name, memory in memories.items()
        ]
        with admitted.timing("model"):
            written = client.run(together(work))
        if pending := [request for asker in askers.values() for request in asker.pending]:
            return Unanswered(admitted.part.index, pending)
        for (name, memory), summaries in zip(memories.items(), written, strict=True):
            admitted.profiles[name] = to_profile(summaries, memory)
        counts = sum((asker.counts for asker in askers.values()), ModelCounts())
        admitted.counts.update({f"model_{name}": n for name, n in counts.as_dict().items()})
        admitted.counts["profiles_refreshed"] += sum(map(bool, admitted.profiles.values()))
        return admitted
