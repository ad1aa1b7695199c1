"""The calls and tokens that a job's model stage would need. It starts no Ray and no model."""

from contextlib import closing
from dataclasses import dataclass, field

from memcomp.archives.local import read_archives
from memcomp.archives.records import Whole
from memcomp.archives.totals import Totals
from memcomp.compiler.stages import RepliesPending
from memcomp.engines import Compressor, Prepared, open_engine
from memcomp.engines.preparing import prepare
from memcomp.frontend.model import draft_budget
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.model.prompts import REWRITE
from memcomp.store.run_folder import RunFolder
from memcomp.tokens import load_tokenizer
from memcomp.workflows.compress import CompressJob, model_folders, model_stage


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
    stage = model_stage(job, tokenizer, RunFolder(job.out).shelf())
    assert stage is not None
    result = Forecast(stage.settings()["model_tokenizer"])
    own_folders, totals = [job.out, *model_folders(job)], Totals()
    with closing(stage.open_client()) as client:
        engine = open_engine(
            job.engine,
            tokenizer,
            compile_options=job.compile,
            front_end_options=job.front_end,
            model=client,
            defers=True,
        )
        for record in read_archives(job.archives, job.read, exclude=own_folders):
            totals.count(record)
            if isinstance(record, Whole):
                prepared = prepare(record.conversation, job.engine, job.front_end, tokenizer)
                result.conversations += 1
                result.source_tokens += prepared.source_tokens
                result.counts += _calls(engine, prepared, job)
    totals.check(job.read)
    return result


def _calls(engine: Compressor, prepared: Prepared, job: CompressJob) -> ModelCounts:
    try:
        return ModelCounts.from_dict(engine.compress(prepared).model_counts)
    except RepliesPending as pending:
        counts = pending.counts or ModelCounts(planned_calls=len(pending.requests))
        is_rewriting = pending.requests[0].instructions == REWRITE
    budget = job.compile.budget_for(prepared.source_tokens)
    wants_rewrite = job.model and job.model.options.rewrite and prepared.source_tokens > budget
    if wants_rewrite and not is_rewriting:  # it will follow the calls that are pending
        counts += ModelCounts(
            planned_calls=1,
            planned_prompt_tokens=min(draft_budget(budget), prepared.source_tokens),
            planned_output_tokens=budget,
        )
    return counts
