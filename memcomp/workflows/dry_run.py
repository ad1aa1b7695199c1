"""The calls and tokens that a job's model stage would need. It starts no Ray and no model."""

from dataclasses import dataclass, field

from memcomp.archives.local import read_archives
from memcomp.archives.records import Whole
from memcomp.archives.totals import Totals
from memcomp.compiler import count_source_tokens
from memcomp.frontend import embedded
from memcomp.frontend.model import draft_budget
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.sanitize import sanitize
from memcomp.tokens import load_tokenizer
from memcomp.workflows.compress import CompressJob, model_folders
from memcomp.workflows.model_stage import ModelStage


@dataclass(slots=True)
class Forecast:
    """`counts.planned_*` is what is still to be asked, retries aside."""

    model_tokenizer: str
    conversations: int = 0
    source_tokens: int = 0
    counts: ModelCounts = field(default_factory=ModelCounts)


def forecast(job: CompressJob) -> Forecast:
    assert job.model is not None
    assert job.model.dry_run
    tokenizer = load_tokenizer(job.tokenizer)
    stage = ModelStage(job.model, job.compile, tokenizer)
    result = Forecast(stage.settings()["model_tokenizer"])
    own_folders, totals = [job.out, *model_folders(job)], Totals()
    with stage.open().front_end as front_end:
        for record in read_archives(job.archives, job.read, exclude=own_folders):
            totals.count(record)
            if not isinstance(record, Whole):
                continue
            source_tokens = count_source_tokens(record.conversation, tokenizer)
            conversation = sanitize(record.conversation, job.front_end)
            (enriched,) = front_end.enrich([(conversation, embedded.lower(conversation))])
            result.conversations += 1
            result.source_tokens += source_tokens
            result.counts += enriched.counts
            budget = job.compile.budget_for(source_tokens)
            if job.model.options.rewrite and source_tokens > budget:
                result.counts += ModelCounts(
                    planned_calls=1,
                    planned_prompt_tokens=min(draft_budget(budget), source_tokens),
                    planned_output_tokens=budget,
                )
    totals.check(job.read)
    return result
