"""The model stage, then its verdicts on each user whom tonight changes, and perhaps a summary.

All run in the same workers, so that one pool of GPUs serves them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from memcomp.frontend.exclude import emptied
from memcomp.frontend.model.asking import Asker, together
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.model.judging import Judge
from memcomp.frontend.model.summaries import summarise
from memcomp.linking.compile_user import optimized_ir
from memcomp.linking.policies.admitting import without_marked
from memcomp.linking.profile import lasting_notes, to_profile
from memcomp.linking.settings import MemorySettings
from memcomp.linking.sources import Source
from memcomp.linking.verdicts import Docket, docket_of, with_verdicts
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import bucket_for, read_bucket, rows_of
from memcomp.store.memories.log import Snapshot
from memcomp.store.memories.users import StoredUser
from memcomp.workflows.consolidate_admit import AdmittedPart
from memcomp.workflows.consolidate_users import Merger
from memcomp.workflows.model_pool import Unanswered
from memcomp.workflows.model_stage import MODEL_COUNTS, EnrichPart, ModelStage

_Users = Mapping[str, tuple[list[Source], Docket]]


@dataclass(frozen=True, slots=True)
class UserStage:
    model: ModelStage
    store: Folder
    base: Snapshot
    merger: Merger
    settings: MemorySettings
    refreshes_profiles: bool

    def open(self) -> "JudgeUsers":
        return JudgeUsers(self, self.model.open())

    def withhold_marked(self, admitted: AdmittedPart) -> None:
        for name, arrivals in admitted.joined.items():
            for at, (item, joined) in enumerate(arrivals):
                if marked := item.excluded_turns:
                    era = self.merger.tonight.terms(name, admitted.learnt).era
                    conversation = emptied(item.conversation, marked)
                    item.source = replace(item.source, conversation=conversation)
                    arrivals[at] = item, without_marked(joined, marked, era)
                    admitted.counts["turns_excluded"] += len(marked)

    def merged(self, admitted: AdmittedPart) -> _Users:
        """Each changed user's conversations, after their requests to forget and the policy."""
        users = {}
        for user in self._stored(admitted):
            name, wholes = user.user_id, [each.source for each, _ in admitted.joined[user.user_id]]
            records = sum(whole.records for whole in wholes)
            with admitted.rejecting_on_failure(replace(wholes[0], records=records)):
                merged = self.merger(admitted, user).merged
                users[name] = merged.sources, docket_of(merged.sources)
            if name not in users:
                del admitted.joined[name]
        return users

    def _stored(self, admitted: AdmittedPart) -> Iterator[StoredUser]:
        placed = sorted((bucket_for(name, self.base.buckets), name) for name in admitted.joined)
        for bucket, names in groupby(placed, lambda each: each[0]):
            columns = ["kind", "user_id", "conversation_id", "ir", "details", "settings"]
            table = read_bucket(self.store, self.base.files.get(bucket), columns)
            yield from (StoredUser(name, rows_of(table, name)) for _, name in names)


@dataclass(frozen=True, slots=True)
class JudgeUsers:
    """Each user has an asker and prompts of their own."""

    stage: UserStage
    enrich: EnrichPart

    def __call__(self, admitted: AdmittedPart) -> AdmittedPart | Unanswered:
        if isinstance(outcome := self.enrich(admitted), Unanswered):
            return outcome
        with admitted.timing("model"):
            self.stage.withhold_marked(admitted)
            users = self.stage.merged(admitted)
            client, briefing = self.enrich.front_end.client, self.enrich.front_end.briefing
            askers = {name: Asker(client, briefing=briefing) for name in users}
            steps = (self._judge, self._refresh)[: 1 + self.stage.refreshes_profiles]
            for step in steps:
                step(admitted, users, askers)
                if pending := [request for each in askers.values() for request in each.pending]:
                    return Unanswered(admitted.part.index, pending)
        counts = sum((asker.counts for asker in askers.values()), ModelCounts())
        admitted.counts.update({MODEL_COUNTS + name: n for name, n in counts.as_dict().items()})
        return admitted

    def _judge(self, admitted: AdmittedPart, users: _Users, askers: Mapping[str, Asker]) -> None:
        judges = [Judge(askers[name], each.memory, each.new) for name, (_, each) in users.items()]
        found = self.enrich.front_end.client.run(together(each.verdicts() for each in judges))
        for (name, (_, docket)), verdicts in zip(users.items(), found, strict=True):
            admitted.verdicts[name] = docket.with_repeats(verdicts)

    def _refresh(self, admitted: AdmittedPart, users: _Users, askers: Mapping[str, Asker]) -> None:
        memories = {
            name: optimized_ir(with_verdicts(sources, admitted.verdicts[name]), self.stage.settings)
            for name, (sources, _) in users.items()
        }
        work = [
            summarise(
                askers[name],
                lasting_notes(memory),
                {entity.id: entity.name for entity in memory.entities},
                memory.language,
            )
            for name, memory in memories.items()
        ]
        written = self.enrich.front_end.client.run(together(work))
        for (name, memory), summaries in zip(memories.items(), written, strict=True):
            admitted.profiles[name] = to_profile(summaries, memory)
        admitted.counts["profiles_refreshed"] += sum(map(bool, admitted.profiles.values()))
