"""What is sent, and what is made of the answers. tests/cluster/integration has a real cluster."""

import io
import json
import logging
import shlex
import subprocess
import sys
import zipfile

import pytest

from memcomp.cli.main import main
from memcomp.dataflow import jobs_api
from tests.fake_jobs_api import TOKEN, fake_jobs_api
from tests.sample_runs import REPOSITORY, SAMPLE
from tests.servers import free_ports

JOB = ["compress", "s3://logs/chats/", "--out", "s3://memories/tonight"]


@pytest.fixture
def cluster(monkeypatch, tmp_path):
    with fake_jobs_api() as server:
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("RAY_API_SERVER_ADDRESS", server.url)
        monkeypatch.setenv("RAY_AUTH_TOKEN", TOKEN)
        monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
        monkeypatch.delenv("MEMCOMP_PLUGIN_DIR", raising=False)
        monkeypatch.setattr(jobs_api, "_FIRST_POLL_S", 0)
        yield server


@pytest.fixture
def memcomp(monkeypatch, capsys):
    logger = logging.getLogger("memcomp")
    for name in ("handlers", "propagate"):  # main() would set these for good
        monkeypatch.setattr(logger, name, getattr(logger, name))

    monkeypatch.setitem(sys.modules, "ray", None)  # none of these commands needs it
    monkeypatch.setattr("os._exit", sys.exit)  # which main() uses for code 130 beside Ray

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["memcomp", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def sent(cluster):
    """The last job's arguments, and its working folder."""
    job = cluster.submitted[-1]
    package = cluster.packages[job["runtime_env"]["working_dir"]]
    return shlex.split(job["entrypoint"])[3:], zipfile.ZipFile(io.BytesIO(package))


@pytest.mark.parametrize(
    ("ending", "exit_code"),
    [
        ({"status": "SUCCEEDED", "driver_exit_code": 0}, 0),
        ({"status": "FAILED", "driver_exit_code": 3}, 3),
        ({"status": "FAILED", "driver_exit_code": -9}, 1),
        ({"status": "FAILED", "message": "the node went away\ndetails"}, 1),
        ({"status": "STOPPED", "driver_exit_code": -15}, 130),
    ],
)
def test_the_log_is_followed_through_an_outage_to_the_exit_code(
    cluster, memcomp, ending, exit_code
):
    cluster.story = [({"status": "RUNNING"}, "one\n"), 503, (ending, "one\ntwo\n")]
    code, out, errors = memcomp("submit", "--job-id", "tonight", *JOB)
    assert (code, out) == (exit_code, "tonight\n")
    *log, last = errors.splitlines()[1:]
    assert log == ["one", "two"]
    assert ending["status"] in last
    assert ("the node went away" in last) == ("message" in ending)


def test_a_long_outage_says_that_the_job_may_go_on(cluster, memcomp, monkeypatch):
    monkeypatch.setattr(jobs_api, "OUTAGE_WAIT_S", 0)
    cluster.story = [502]
    code, _, errors = memcomp("logs", "tonight", "--follow")
    assert code == 1
    assert "tonight may still be running" in errors


def test_every_layer_of_settings_becomes_flags(cluster, memcomp, tmp_path, monkeypatch):
    monkeypatch.delenv("MEMCOMP_NO_CONFIG")
    monkeypatch.setenv("MEMCOMP_STYLE", "json")
    (tmp_path / "memcomp.toml").write_text('cpus = 2\nweight = ["recency=2", "type=3"]\n')
    (tmp_path / "night.toml").write_text("redact-contacts = true\nredact-secrets = false\n")
    extra = ["--config", "night.toml", "--preset", "aggressive", "--overwrite"]
    assert memcomp("submit", "--no-wait", *JOB, *extra)[0] == 0
    assert sorted(sent(cluster)[0]) == sorted(
        [
            *("compress", "s3://logs/chats/", "--out=s3://memories/tonight", "--overwrite"),
            *("--budget=512", "--style=json", "--weight=recency=2", "--weight=type=3"),
            *("--redact-contacts", "--no-redact-secrets"),
        ]
    )
    [job] = cluster.submitted
    assert job["runtime_env"]["env_vars"]["MEMCOMP_NO_CONFIG"] == "1"
    assert TOKEN not in json.dumps(job)


def test_an_argument_stays_one_word_of_text(cluster, memcomp):
    user = "-Ada's $(touch x) `y`; é"
    memcomp("submit", "--no-wait", *JOB, f"--user={user}")
    shell = cluster.submitted[0]["entrypoint"].replace("python -m memcomp", "printf '%s\\n'")
    assert f"--user={user}" in subprocess.check_output(shell, shell=True, text=True).splitlines()


def test_the_package_runs_by_itself_with_the_plugins(cluster, memcomp, tmp_path):
    (plugins := tmp_path / "config/memcomp/plugins").mkdir(parents=True)
    (plugins / "mine.py").write_text("METRICS = {'mine': len}\n")
    (tmp_path / "secret.txt").write_text("lies beside the command")
    memcomp("submit", "--no-wait", "--env", "A=b=c", *JOB)
    sent(cluster)[1].extractall(tmp_path / "node")
    assert not list(tmp_path.glob("node/**/secret.txt"))
    variables = cluster.submitted[0]["runtime_env"]["env_vars"]
    assert variables["A"] == "b=c"
    script = (
        "import memcomp.plugins as p, memcomp.tracking.code_version as v\n"
        "print(p.__file__, *p.list_plugins('metrics'), v.package_version())"
    )
    options = {"cwd": tmp_path / "node", "env": variables, "text": True}
    file, plugin, version = subprocess.check_output(
        [sys.executable, "-c", script], **options
    ).split()
    assert (file, plugin) == (str(tmp_path / "node/memcomp/plugins.py"), "mine")
    assert memcomp("--version")[1] == f"memcomp {version}\n"


def test_own_paths_are_checked_first_and_small_files_are_sent(cluster, memcomp, tmp_path):
    (tmp_path / "chats.jsonl").write_text("{}")
    (tmp_path / "asked.csv").write_text("question,answer")
    data = ["--dataset", "archive", "--data", "chats.jsonl", "--questions", "asked.csv"]
    assert memcomp("submit", "evaluate", *data, "--out", "/mnt/only/there")[0] == 0
    arguments, package = sent(cluster)
    assert f"--data={tmp_path}/chats.jsonl" in arguments
    [name] = [each.partition("=")[2] for each in arguments if each.startswith("--questions")]
    assert package.read(name) == b"question,answer"
    own, of_cluster = json.loads(shlex.split(cluster.submitted[0]["entrypoint"])[-1])
    assert ([each[0] for each in own], of_cluster) == (
        [f"{tmp_path}/chats.jsonl"],
        ["/mnt/only/there"],
    )


def test_a_grid_travels_and_its_data_stays_where_it_is(cluster, memcomp):
    grid = REPOSITORY / "jobs/configs/sweep.toml"
    assert memcomp("submit", "sweep", grid, "--out", "s3://runs/grid")[0] == 0
    arguments, package = sent(cluster)
    assert package.read(arguments[-1]) == grid.read_bytes()
    assert f"--data-dir={grid.parent}" in arguments
    assert str(SAMPLE) in cluster.submitted[0]["entrypoint"]


def test_a_grid_may_not_keep_batch_files_in_the_jobs_working_folder(cluster, memcomp, tmp_path):
    grid = 'models = ["m"]\n[[datasets]]\ndata = "s3://logs/"\n[model.m]\nbatch_dir = "{}"\n'
    (tmp_path / "grid.toml").write_text(grid.format("asked"))
    code, _, errors = memcomp("submit", "sweep", "grid.toml")
    assert (code, "give batch_dir an absolute path" in errors, cluster.submitted) == (2, True, [])
    (tmp_path / "grid.toml").write_text(grid.format("/mnt/asked"))
    assert memcomp("submit", "sweep", "grid.toml")[0] == 0


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--model tuned", "--model={here}/tuned"),
        ("--model Qwen/Qwen2.5", "--model=Qwen/Qwen2.5"),
        ("--model tuned --base-url http://127.0.0.1:8000/v1", "--model=tuned"),
        ("--embedder tuned --embedder-url http://127.0.0.1:8000/v1", "--embedder=tuned"),
        ("--judge tuned --reader-option batch_dir=tuned", "--judge=tuned"),
        ("--reader tuned --reader-option attempts=1 --batch-dir b", "--reader={here}/tuned"),
        ("--reader-option tokenizer=tuned", "--reader-option=tokenizer={here}/tuned"),
        ("--tokenizer tuned/tokenizer.json", "--tokenizer={here}/tuned/tokenizer.json"),
        ("--checkpoint 6=tuned", "--checkpoint=6={here}/tuned"),
        ("--checkpoint ./tuned-{period}", "--checkpoint={here}/tuned-{period}"),
    ],
)
def test_a_name_is_a_path_where_the_job_would_open_it(cluster, memcomp, tmp_path, flags, expected):
    (tmp_path / "tuned").mkdir()
    (tmp_path / "tuned/tokenizer.json").write_text("{}")
    assert memcomp("submit", "study", "s3://lives", "--out", "s3://o", *flags.split())[0] == 0
    assert expected.replace("{here}", str(tmp_path)) in sent(cluster)[0]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--env", "AWS_SECRET_ACCESS_KEY=s3cret", *JOB],
        ["--env", "MLFLOW_TRACKING_URI=postgresql://ada:s3cret@db/runs", *JOB],
        [*JOB, "--model", "m", "--base-url", "https://ada:s3cret@example.com/v1"],
        [*JOB, "--model", "m", "--api-key-env", "s3cret-pasted-by-mistake"],
        [*JOB, "--config", "night.toml"],
    ],
)
def test_a_secret_is_neither_sent_nor_repeated(cluster, memcomp, tmp_path, arguments):
    (tmp_path / "night.toml").write_text('model = "m"\nengine-arg = ["hf_token=hf_s3cret000000"]')
    code, _, errors = memcomp("submit", *arguments)
    assert (code, cluster.submitted, cluster.packages) == (2, [], {})
    assert "seems to hold a secret" in errors
    assert "s3cret" not in errors


def test_what_is_only_named_like_a_secret_is_sent(cluster, memcomp):
    flags = ["--request-arg=stop_token_ids=[2]", "--judge-option=api_key_env=JUDGE_KEY"]
    data = ["--dataset=archive", "--data=s3://logs/ada@example.com/"]
    assert memcomp("submit", "evaluate", *data, *flags)[0] == 0
    assert set(flags) < set(sent(cluster)[0])


def test_a_failed_check_submits_no_job_and_leaves_no_file(cluster, memcomp, tmp_path):
    cluster.story = [({"status": "FAILED", "driver_exit_code": 2}, "memcomp: cannot see it\n")]
    code, out, errors = memcomp("submit", *JOB[:3], "runs/here")
    assert (code, out, errors.splitlines()[-1]) == (2, "", "memcomp: cannot see it")
    assert len(cluster.submitted) == 1
    assert list(tmp_path.iterdir()) == []


def test_every_ray_job_can_be_submitted(cluster, memcomp):
    errors = memcomp("submit", "?")[2]
    jobs = {"compress", "consolidate", "evaluate", "generate", "sweep", "study"}
    assert jobs == set(errors.partition("choose from")[2].replace(",", "").split())


@pytest.mark.parametrize(
    ("arguments", "exit_code", "text"),
    [
        (["submit", "compres"], 2, "did you mean 'compress'?"),
        (["submit", "compile", "x.json"], 2, "not a job that runs on a cluster"),
        (["submit", *JOB, "--budgte", "3"], 2, "--budgte"),
        (["submit", *JOB[:2]], 2, "--out"),
        (["submit", *JOB, "--cpus", "2"], 2, "--cpus is not for a submitted job"),
        (["submit", "--preset", "aggressive", *JOB], 2, "put it after 'compress'"),
        (["submit", "compress", "nothing.jsonl", *JOB[2:]], 2, "nothing.jsonl does not exist"),
        (["submit", "--env", "NOT_SET_HERE", *JOB], 2, "is not set"),
        (["submit", "--job-id", "../version", *JOB], 2, "is no job id"),
        (["status", "missing"], 2, "has no job missing"),
        (["stop", ""], 2, "is no job id"),
        (["status", "--cluster", "ray://127.0.0.1:10001"], 2, "the dashboard's address"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_submitted(cluster, memcomp, arguments, exit_code, text):
    code, out, errors = memcomp(*arguments)
    assert (code, out, cluster.submitted) == (exit_code, "", [])
    assert text in errors


def test_the_token_comes_from_where_ray_keeps_it(cluster, memcomp, monkeypatch, tmp_path):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "wrong")
    assert "refuses the token" in memcomp("status", "tonight")[2]
    monkeypatch.delenv("RAY_AUTH_TOKEN")
    monkeypatch.setenv("RAY_AUTH_TOKEN_PATH", str(tmp_path / "token"))
    assert "there is no token" in memcomp("status", "tonight")[2]
    (tmp_path / "token").write_text(f"{TOKEN}\r\n")
    assert json.loads(memcomp("status", "tonight", "--json")[1])["exit_code"] == 0


def test_a_cluster_that_is_not_there_is_one_line(cluster, memcomp):
    code, _, errors = memcomp("status", "--cluster", f"127.0.0.1:{free_ports(1)[0]}")
    assert code == 1
    assert errors.startswith("memcomp: there is no Ray Jobs API at http://127.0.0.1:")


def test_a_policy_is_sent_along(cluster, memcomp, tmp_path):
    (tmp_path / "policy.toml").write_text('exclude = ["health"]')
    assert memcomp("submit", *JOB, "--policy", "policy.toml")[0] == 0
    arguments, package = sent(cluster)
    [name] = [each.partition("=")[2] for each in arguments if each.startswith("--policy")]
    assert package.read(name) == b'exclude = ["health"]'
