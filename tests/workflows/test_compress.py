import json

import polars as pl
import pyarrow.parquet as pq
import pytest

from memcomp import MemoryCompiler
from memcomp.archives.options import ReadOptions
from memcomp.engines import EngineSpec
from memcomp.errors import MemcompError, UsageError
from memcomp.frontend import embedded
from memcomp.options import CompileOptions
from memcomp.store.schemas import FORMAT_VERSION, TABLES
from memcomp.tracking.runs import open_client
from memcomp.workflows.compress import JobFailed
from tests.sample_runs import (
    SAMPLE,
    archive_of_many_parts,
    conversation,
    sentences,
    table,
    tables,
    texts,
    write_archive,
)


class NeverRuns:
    def run(self, items, stages):
        raise AssertionError("work began")


def test_the_job_gives_each_conversation_what_the_library_gives_it(run_job, tmp_path, tokenizer):
    summary = run_job(SAMPLE, budget=80)
    compiler = MemoryCompiler(token_budget=80, tokenizer=tokenizer.name)
    expected = []
    for record in map(json.loads, SAMPLE.read_text().splitlines()):
        memory = compiler.compress(record["messages"])
        counts = (tokenizer.count(memory.text), memory.source_tokens)
        expected.append((record["conversation_id"], record["user_id"], memory.text, *counts))
    memories = pl.read_parquet(tmp_path / "out/memories/*.parquet")
    columns = ("conversation_id", "user_id", "text", "tokens", "source_tokens")
    assert sorted(memories.select(columns).rows()) == sorted(expected)
    assert 0 < memories["tokens"].min() <= memories["tokens"].max() <= 80
    assert summary == json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["metrics"]["tokens"] == memories["tokens"].sum()
    assert summary["tokenizer"] == tokenizer.name


def test_every_table_can_be_globbed_and_the_summary_comes_last(run_job, tmp_path):
    run_job(SAMPLE)
    out = tmp_path / "out"
    for name, schema in TABLES.items():
        stored = pq.read_schema(next(out.glob(f"{name}/*.parquet")))
        assert stored.equals(schema)
        assert stored.metadata[b"memcomp.format_version"] == b"%d" % FORMAT_VERSION
    newest = max(file.stat().st_mtime_ns for file in out.rglob("*") if file.is_file())
    assert (out / "summary.json").stat().st_mtime_ns == newest


def test_units_remarks_and_metrics_tell_one_story(run_job, tmp_path):
    run_job(SAMPLE, budget=60)
    units, remarks, metrics = (table(tmp_path / "out", n) for n in ("units", "remarks", "metrics"))
    counted = units.group_by("conversation_id").agg(pl.len(), pl.col("selected").sum())
    stated = metrics.select("conversation_id", "units_optimized", "units_selected")
    assert sorted(counted.rows()) == sorted(stated.rows())
    left_out = units.filter(~pl.col("selected"))
    assert left_out.height > 0
    assert left_out.join(remarks, on=["conversation_id", "unit_id"], how="anti").is_empty()


def test_a_malformed_record_is_a_reject_and_the_totals_add_up(run_job, tmp_path):
    good = conversation("good", "I keep bees in Tartu.")
    archive = write_archive(tmp_path / "a.jsonl", [good, '{"messages": [', good])
    summary = run_job(archive)
    [reject] = table(tmp_path / "out", "rejects").rows(named=True)
    [merged] = table(tmp_path / "out", "skipped").rows(named=True)
    assert (reject["file"], reject["line"]) == (str(archive), 2)
    assert reject["reason"]
    assert merged["status"] == "merged"
    assert summary["records"] == {"total": 3, "kept": 1, "merged": 1, "skipped": 0, "rejected": 1}


@pytest.fixture
def one_shard_a_file(monkeypatch):
    from memcomp.archives.plan import plan_shards

    def plan_small_shards(*arguments, **options):
        shards = plan_shards(*arguments, shard_bytes=100, **options)
        assert len(shards) > 1
        return shards

    monkeypatch.setattr("memcomp.workflows.compress.plan_shards", plan_small_shards)


def test_the_latest_version_wins_across_shards(run_job, tmp_path, one_shard_a_file):
    write_archive(tmp_path / "in/1.jsonl", [conversation("c", "I keep bees in Tartu.", day=9)])
    write_archive(tmp_path / "in/2.jsonl", [conversation("c", "I keep goats in Quito.", day=2)])
    write_archive(tmp_path / "in/3.jsonl", [conversation("c", "I sail in Perth.", user_id="u2")])
    summary = run_job(tmp_path / "in")
    memories = dict(table(tmp_path / "out", "memories").select("user_id", "text").rows())
    assert "Tartu" in memories["u1"]
    assert "Perth" in memories["u2"]
    assert (summary["conversations"], summary["rejects"]) == (2, 1)


def test_table_rows_are_grouped_across_shards(run_job, tmp_path, one_shard_a_file):
    header = "conversation_id,user_id,role,content,timestamp"
    write_archive(tmp_path / "in/1.csv", [header, "c,u,user,I keep bees in Tartu.,2024-03-01"])
    write_archive(tmp_path / "in/2.csv", [header, "c,u,user,My sister is Ana.,2024-03-02"])
    run_job(tmp_path / "in")
    [text] = texts(tmp_path / "out").values()
    assert "Tartu" in text
    assert "Ana" in text


def test_too_many_rejects_fail_the_job_and_a_higher_limit_needs_no_work(run_job, tmp_path):
    lines = [conversation("good", "I keep bees in Tartu."), *["{cut off"] * 11]
    archive = write_archive(tmp_path / "a.jsonl", lines)
    with pytest.raises(JobFailed, match="--max-reject-rate") as failure:
        run_job(archive)
    assert failure.value.exit_code == 1
    assert json.loads((tmp_path / "out/summary.json").read_text())["status"] == "failed"
    assert list(texts(tmp_path / "out")) == ["good"]
    run_job(archive, read=ReadOptions(max_reject_rate=1), runner=NeverRuns())
    assert json.loads((tmp_path / "out/summary.json").read_text())["status"] == "succeeded"


def test_no_conversation_at_all_fails_the_job(run_job, tmp_path):
    with pytest.raises(JobFailed, match="no conversations"):
        run_job(write_archive(tmp_path / "a.jsonl", [{"messages": 5}]))
    assert table(tmp_path / "out", "memories").is_empty()


def test_a_conversation_that_trips_the_compiler_costs_only_itself(run_job, tmp_path, monkeypatch):
    def lower(sanitized, lower=embedded.lower):
        if sanitized.conversation_id == "cursed":
            raise KeyError("private words")
        return lower(sanitized)

    monkeypatch.setattr(embedded, "lower", lower)
    records = [conversation(name, "I keep bees in Tartu.") for name in ("fine", "cursed")]
    run_job(write_archive(tmp_path / "a.jsonl", records))
    [reject] = table(tmp_path / "out", "rejects").rows(named=True)
    assert list(texts(tmp_path / "out")) == ["fine"]
    assert (reject["reason"], reject["line"]) == ("compiler_error", 2)
    assert "KeyError" in reject["detail"]
    assert "private" not in reject["detail"]


def test_another_budget_reuses_the_raw_ir_of_a_grown_archive(run_job, tmp_path):
    run_job(archive_of_many_parts(tmp_path, 60))
    grown = archive_of_many_parts(tmp_path, 120)
    reusing = run_job(grown, budget=40, out=str(tmp_path / "b"), ir_dir=str(tmp_path / "out/ir"))
    afresh = run_job(grown, budget=40, out=str(tmp_path / "c"))
    assert (reusing["metrics"]["raw_ir_reused"], afresh["metrics"]["raw_ir_reused"]) == (60, 0)
    assert tables(tmp_path / "b") == tables(tmp_path / "c")


def test_a_run_can_name_its_own_raw_ir_again_and_again(run_job, tmp_path):
    archive = write_archive(tmp_path / "a.jsonl", [conversation("c", "I live in Tartu.")])
    for reused in (0, 1):
        summary = run_job(archive, overwrite=True, ir_dir=str(tmp_path / "out/ir"))
        assert summary["metrics"]["raw_ir_reused"] == reused


def test_an_edited_conversation_is_extracted_again(run_job, tmp_path):
    for city in ("Tartu", "Quito"):
        archive = write_archive(tmp_path / "a.jsonl", [conversation("c", f"I live in {city}.")])
        run_job(archive, overwrite=True, ir_dir=str(tmp_path / "ir"))
        assert city in texts(tmp_path / "out")["c"]


def test_a_finished_run_holds_no_secret(run_job, tmp_path):
    secret = "sk-proj-" + "Zq8vT3mK1xW7pL4n" * 3
    record = conversation("c", f"My OpenAI key is {secret} and I live in Tartu.")
    run_job(write_archive(tmp_path / "a.jsonl", [record]))
    stored = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert {file.suffix for file in stored if file.stat().st_size} == {".json", ".parquet"}
    for file in stored:
        is_table = file.suffix == ".parquet"
        assert secret not in (
            str(pq.read_table(file).to_pylist()) if is_table else file.read_text()
        )


def test_mlflow_gets_settings_and_totals_but_no_text_id_or_input_path(run_job, tmp_path):
    record = conversation("zanzibar-chat", "I keep zanzibar bees.", user_id=None)
    archive = write_archive(tmp_path / "zanzibar" / "a.jsonl", [record, '{"zanzibar'])
    summary = run_job(archive, budget=99, read=ReadOptions(user="zanzibar-user"))
    run = open_client().get_run(summary["tracking"]["run_id"])
    assert run.info.status == "FINISHED"
    assert run.data.params["budget_tokens"] == "99"
    assert run.data.params["output"] == str(tmp_path / "out")
    assert run.data.params["input_fingerprint"] == summary["settings"]["input"]
    assert (run.data.metrics["conversations"], run.data.metrics["rejects"]) == (1, 1)
    assert "zanzibar" not in str(run.to_dictionary())


def test_a_tracking_outage_does_not_cost_the_results(run_job, tmp_path, monkeypatch):
    (tmp_path / "damaged.db").write_text("not a database" * 100)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/damaged.db")
    summary = run_job(SAMPLE)
    assert summary["tracking"]["run_id"] is None
    assert len(texts(tmp_path / "out")) == summary["conversations"] == 5


def test_the_output_may_lie_inside_the_input(run_job, tmp_path):
    write_archive(tmp_path / "a.jsonl", [conversation("c", *sentences(3))])
    assert run_job(tmp_path)["records"] == run_job(tmp_path, runner=NeverRuns())["records"]


@pytest.mark.parametrize("content", [None, "", "\n \n"])
def test_a_missing_or_empty_input_is_refused_before_any_work(run_job, tmp_path, content):
    if content is not None:
        (tmp_path / "a.jsonl").write_text(content)
    with pytest.raises(MemcompError, match=r"a\.jsonl"):
        run_job(tmp_path / "a.jsonl", runner=NeverRuns())
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("setting", ["engine", "pass"])
def test_an_unknown_name_is_refused_before_any_work(run_job, tmp_path, setting):
    with pytest.raises(UsageError, match="magic"):
        run_job(
            SAMPLE,
            runner=NeverRuns(),
            engine=EngineSpec("magic" if setting == "engine" else "compiler"),
            compile=CompileOptions(passes=("magic",) if setting == "pass" else None),
        )
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("name", ["out", "out/thesis.txt", "out/memories/part-00000.parquet"])
def test_someone_elses_files_are_never_touched(run_job, tmp_path, name, overwrite):
    theirs = write_archive(tmp_path / name, ["mine"])
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(UsageError, match="new or empty folder"):
        run_job(SAMPLE, overwrite=overwrite, runner=NeverRuns())
    assert theirs.read_text() == "mine\n"
    assert sorted(tmp_path.rglob("*")) == before


def test_overwrite_spares_what_was_added_to_a_run(run_job, tmp_path):
    run_job(SAMPLE)
    notes = write_archive(tmp_path / "out/notes.txt", ["mine"])
    run_job(SAMPLE, overwrite=True)
    among_tables = notes.rename(tmp_path / "out/memories/notes.txt")
    with pytest.raises(UsageError, match=r"memories/notes\.txt"):
        run_job(SAMPLE, overwrite=True)
    assert among_tables.read_text() == "mine\n"
