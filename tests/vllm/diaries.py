"""The small job that each back end runs, and what its results must be."""

from memcomp.dataflow.stages import InProcessRunner
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions
from memcomp.workflows.compress import CompressJob, compress
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import diary
from tests.sample_runs import texts, write_archive

USERS = ("Ada", "Ben")
BUDGET = 120


def short_diaries():
    records = [diary(name, name) | {"user_id": name} for name in USERS]
    for record in records:  # a tiny model's notes replace the rules', and may leave anything out
        record["messages"][0]["pin"] = True
    return [record | {"messages": record["messages"][:8]} for record in records]


def compress_diaries(folder, model, **options):
    archive = folder / "chats.jsonl"
    if not archive.exists():  # a run resumes only on the very same file
        write_archive(archive, short_diaries())
    job = CompressJob(
        [str(archive)],
        str(folder / "out"),
        compile=CompileOptions(BUDGET),
        model=ModelJob(model, ModelOptions(**options), max_fallback_rate=1),
    )
    return compress(job, InProcessRunner())


def check_memories(folder, tokenizer):
    memories = texts(folder / "out")
    assert sorted(memories) == list(USERS)
    assert all("Pixel" in text and tokenizer.count(text) <= BUDGET for text in memories.values())


def check_metrics(metrics):
    assert metrics["model_windows"] == len(USERS) <= metrics["model_calls"]
    assert metrics["model_prompt_tokens"] > metrics["model_output_tokens"] > 0
    # The schema held, and every reply was the model's.
    assert not {"model_faults_invalid", "model_faults_failed"} & set(metrics)
