import json
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
import requests

from memcomp.dataflow.jobs_api import JobsApi
from memcomp.dataflow.local_cluster import NODES, LocalCluster
from memcomp.dataflow.stages import InProcessRunner
from memcomp.errors import UsageError
from memcomp.options import CompileOptions
from memcomp.store.folder import Folder
from memcomp.store.memories.memory_store import MemoryStore
from memcomp.tracking.code_version import git_commit
from memcomp.workflows.compress import CompressJob, compress
from memcomp.workflows.consolidate import ConsolidateJob, consolidate
from memcomp.workflows.submit import Submission, pack
from tests.cluster.growing import listed
from tests.connections import assert_stays_on_loopback
from tests.fake_models import diary, stub_server
from tests.sample_runs import (
    SAMPLE,
    conversation,
    sentences,
    table,
    tables,
    texts,
    write_archive,
)
from tests.servers import wait_for

USERS = [f"u{n}" for n in range(100)]


@pytest.fixture
def archive(s3_folder):
    """Of several parts, each of which keeps a worker busy for a while."""
    records = [conversation(f"c{n}", *sentences(60, n), user_id=USERS[n % 100]) for n in range(200)]
    Folder(s3_folder).write("chats.jsonl", "\n".join(map(json.dumps, records)).encode())
    return f"{s3_folder}/chats.jsonl"


def has_begun(job_id, phase):
    with suppress(UsageError):  # it is not submitted yet
        api = JobsApi()
        assert api.job(job_id).exit_code is None, api.logs(job_id)
        return f"{phase}: 0 of" in api.logs(job_id)


def is_busy(node):
    with suppress(psutil.Error):
        return any("_run_task" in " ".join(p.cmdline()) for p in LocalCluster().processes(node))


def submit_and_kill_a_node(cluster, phase, name, *arguments):
    with ThreadPoolExecutor() as background:
        submitted = background.submit(cluster.memcomp, "submit", "--job-id", name, name, *arguments)
        wait_for(lambda: submitted.done() or has_begun(name, phase), f"the {phase} phase", 240)
        wait_for(lambda: submitted.done() or is_busy("worker-1"), "a task on worker-1")
        assert LocalCluster().down("worker-1") == ["worker-1"]
        was_midway = not submitted.done() and not re.search(
            rf"{phase}: (\d+) of \1 ", JobsApi().logs(name)
        )
    cluster.up(cluster.partial)
    result = submitted.result()
    assert (result.returncode, result.stdout) == (0, f"{name}\n"), result.stderr
    assert was_midway
    return result.stderr


def tracked_run(server, log):
    [run_id] = re.findall(rf"MLflow run +(\w+) in {server}", log)
    answer = requests.get(f"{server}/api/2.0/mlflow/runs/get?run_id={run_id}", timeout=60).json()
    assert answer["run"]["info"]["status"] == "FINISHED"
    data = answer["run"]["data"]
    return {each["key"]: each["value"] for kind in data.values() for each in kind}


def test_compress_outlives_a_node(cluster, archive, s3_folder, tokenizer, mlflow_server, tmp_path):
    (cluster.laptop / "night.toml").write_text(f'budget = 4000\ntokenizer = "{tokenizer.name}"')
    arguments = [archive, "--out", f"{s3_folder}/out", "--config", "night.toml"]
    log = submit_and_kill_a_node(cluster, "compile", "compress", *arguments)
    job = CompressJob([archive], str(tmp_path), tokenizer.name, compile=CompileOptions(4000))
    compress(job, InProcessRunner())
    assert tables(f"{s3_folder}/out") == tables(tmp_path)
    run = tracked_run(mlflow_server, log)
    assert (run["conversations"], run["budget_tokens"]) == (200, "4000")
    assert ("mlflow.source.git.commit" in run) == bool(git_commit())


def test_consolidate_outlives_a_node(
    cluster, archive, s3_folder, tokenizer, mlflow_server, tmp_path
):
    flags = ["--tokenizer", tokenizer.name, "--embedder", "none"]
    arguments = [archive, "--store", f"{s3_folder}/store", *flags]
    log = submit_and_kill_a_node(cluster, "link", "consolidate", *arguments)
    consolidate(ConsolidateJob([archive], str(tmp_path), tokenizer.name, "none"), InProcessRunner())
    remote, local = MemoryStore(f"{s3_folder}/store"), MemoryStore(tmp_path)
    assert [remote.show(user).text for user in USERS] == [local.show(user).text for user in USERS]
    assert tracked_run(mlflow_server, log)["users_compiled"] == len(USERS)


GPU_JOB = """
import sys
from memcomp.dataflow.ray_runner import RayRunner
from memcomp.llm.options import ModelOptions
from memcomp.workflows.compress import CompressJob, compress
from memcomp.workflows.model_job import ModelJob

archive, out, url, tokenizer = sys.argv[1:]
options = ModelOptions(base_url=url, tokenizer=tokenizer, cache=False)
model = ModelJob("fake", options, min_workers=2)
object.__setattr__(model, "gpus", 1)
with RayRunner() as runner:
    compress(CompressJob([archive], out, tokenizer, model=model), runner)
"""


def test_model_workers_land_only_where_the_gpus_are(cluster, tokenizer, tmp_path):
    """Only vLLM may ask for GPUs, and it would need real ones, so the script sets that by force."""
    archive, api, log = write_archive(tmp_path / "diary.jsonl", [diary()]), JobsApi(), []
    with stub_server() as server:
        arguments = [str(archive), str(tmp_path / "out"), server.url, tokenizer.name]
        command = shlex.join(["python", "-c", GPU_JOB, *arguments])
        api.submit("gpus", command, api.upload(pack(Submission([]))), {})
        assert api.follow("gpus", log.append).exit_code == 0, "".join(log)
    assert "model" in table(tmp_path / "out", "units")["origin"]
    names = {node["node_id"]: node["node_name"] for node in listed("nodes")}
    workers = [actor for actor in listed("actors") if "PoolWorker" in actor["class_name"]]
    placed = [(names[each["node_id"]], each["required_resources"]["GPU"]) for each in workers]
    assert placed == [("worker-2", 1)] * 2


PLUGIN = """
import memcomp
from memcomp.engines import Compressed

class Where:
    def __init__(self, context):
        pass

    def compress(self, conversation, budget_tokens):
        return Compressed(memcomp.__file__, ())

ENGINES = {"where": Where}
"""


def test_a_plugin_that_only_the_submitter_has_runs_on_the_workers(cluster, tokenizer, tmp_path):
    (plugins := cluster.laptop / "plugins").mkdir()
    (plugins / "mine.py").write_text(PLUGIN)
    arguments = [SAMPLE, "--out", tmp_path / "out", "--tokenizer", tokenizer.name]
    result = cluster.memcomp(
        "submit", "compress", *arguments, "--engine", "where", MEMCOMP_PLUGIN_DIR=str(plugins)
    )
    assert result.returncode == 0, result.stderr
    [code] = set(texts(tmp_path / "out").values())
    assert "/working_dir_files/" in code  # the memcomp that was sent, not the installed one


def test_a_sweep_runs_from_a_grid_that_only_the_submitter_has(cluster, tokenizer, s3_folder):
    questions = SAMPLE.with_name("sample_questions.jsonl")
    (cluster.laptop / "grid.toml").write_text(
        f'tokenizer = "{tokenizer.name}"\nengines = ["compiler", "recent"]\nbudgets = [60]\n'
        f'[[datasets]]\ndata = "{SAMPLE}"\nquestions = "{questions}"\n'
    )
    result = cluster.memcomp("submit", "sweep", "grid.toml", "--out", s3_folder)
    assert result.returncode == 0, result.stderr
    assert Folder(s3_folder).exists("report.html")


def test_a_path_that_the_cluster_cannot_see_stops_the_job_before_it_starts(cluster):
    LocalCluster().down("worker-1")
    cluster.up(cluster.partial)
    before = JobsApi().jobs()
    for out, viewer in [("runs/x", "the cluster's head"), (cluster.partial, "the node worker-1")]:
        result = cluster.memcomp("submit", "compress", SAMPLE, "--out", out)
        assert (result.returncode, result.stdout) == (2, "")
        assert f"{viewer} cannot see {cluster.laptop / out}: " in result.stderr.splitlines()[-1]
    assert JobsApi().jobs() == before
    assert list(cluster.partial.iterdir()) == []


def test_a_job_checks_its_own_paths_and_its_exit_code_comes_back(cluster, s3_folder, tokenizer):
    """An absolute input that the submitter does not have is left to the job."""
    write_archive(cluster.partial / "chats.jsonl", [diary()])
    arguments = [f"{cluster.partial}/*.jsonl", "--out", s3_folder, "--tokenizer", tokenizer.name]
    result = cluster.memcomp("submit", "compress", *arguments)
    assert result.returncode == 2
    assert f"the node worker-1 cannot see {cluster.partial}/chats.jsonl" in result.stderr
    assert "tasks done" not in result.stderr.replace("0 of 1 tasks done", "")


def test_status_logs_and_stop(cluster, archive, s3_folder, tokenizer):
    job = ["compress", archive, "--out", f"{s3_folder}/out", "--tokenizer", tokenizer.name]
    job_id = cluster.memcomp("submit", "--no-wait", *job).stdout.strip()
    wait_for(lambda: has_begun(job_id, "read"), "the job to begin")
    assert cluster.memcomp("stop", job_id).returncode == 0
    assert re.search(rf"(?m)^{job_id} +STOPPED +130 .* compress ", cluster.memcomp("status").stdout)
    followed = cluster.memcomp("logs", job_id, "--follow")
    assert (followed.returncode, "read: 0 of" in followed.stdout) == (130, True)
    assert not Folder(s3_folder).exists("out/summary.json")
    again = cluster.memcomp("submit", "--job-id", job_id, *job)
    assert (again.returncode, "already has a job" in again.stderr) == (2, True)


def test_the_cluster_needs_its_token(cluster, tmp_path):
    url = LocalCluster().state().url
    assert requests.get(f"{url}/api/jobs/", timeout=60).status_code == 401
    stranger = {"XDG_DATA_HOME": str(tmp_path), "RAY_AUTH_TOKEN": "wrong"}
    result = cluster.memcomp("status", "--cluster", url, **stranger)
    assert (result.returncode, "refuses the token" in result.stderr) == (1, True)


def test_a_second_cluster_stays_on_loopback_and_ends_alone(cluster, tmp_path):
    """strace waits for every process, so this ends only if `down` has left none."""
    memcomp = shlex.join([sys.executable, "-m", "memcomp"])
    script = f"m() {{ {memcomp} $@; }}; m cluster up && m status; c=$?; m cluster down; exit $c"
    assert_stays_on_loopback(["sh", "-c", script], tmp_path, XDG_DATA_HOME=str(tmp_path))
    assert all(LocalCluster().is_running(node) for node in NODES)
