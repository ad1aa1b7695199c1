"""No test has Kubernetes, Docker or EC2: these check schemas, references and commands."""

import gzip
import json
import os
import re
import shlex
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from importlib.metadata import distribution

import jsonschema
import kubernetes_validate
import pytest
import typer
import yaml

from memcomp.cli.main import app
from memcomp.dataflow.placement import model_workers
from tests.cluster.manifests import (
    CLUSTER,
    KUBERNETES,
    config_map,
    documents,
    find,
    mlflow_container,
    resources,
)
from tests.sample_runs import REPOSITORY

KUBERNETES_VERSION = "1.34"
[RAY_JOB] = documents("rayjob.yaml")
RAY_CLUSTER = RAY_JOB["spec"]["rayClusterSpec"]
RAY_GROUPS = [RAY_CLUSTER["headGroupSpec"], *RAY_CLUSTER["workerGroupSpecs"]]
SCHEDULER = find("CronJob")["spec"]["jobTemplate"]["spec"]
VMS = yaml.safe_load((CLUSTER / "aws.yaml").read_text())


def worker_groups():
    """What a node of each group tells Ray that it has, and the most nodes."""
    groups = {}
    for group in RAY_CLUSTER["workerGroupSpecs"]:
        limits = group["template"]["spec"]["containers"][0]["resources"]["limits"]
        cpus = group["rayStartParams"].get("num-cpus", limits["cpu"])
        offered = {"CPU": float(cpus), "GPU": float(limits.get("nvidia.com/gpu", 0))}
        groups[group["groupName"]] = offered, group["maxReplicas"]
    return groups


def vm_groups():
    types = VMS["available_node_types"].items()
    return {name: (each["resources"], each.get("max_workers")) for name, each in types}


def closed(schema):
    """As Kubernetes reads a schema: a field that it does not name is an error."""
    if isinstance(schema, dict):
        schema = {key: closed(value) for key, value in schema.items()}
        if schema.get("type") == "object" and "properties" in schema:
            return {"additionalProperties": False, **schema}
    return schema


@pytest.fixture(scope="module")
def ray_job_faults(shared):
    with gzip.open(shared / "kuberay/ray.io_rayjobs.yaml.gz") as file:
        definition = yaml.load(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    [version] = [each for each in definition["spec"]["versions"] if each["storage"]]
    assert RAY_JOB["apiVersion"] == f"ray.io/{version['name']}"
    validator = jsonschema.Draft7Validator(closed(version["schema"]["openAPIV3Schema"]))
    return lambda document: [error.message for error in validator.iter_errors(document)]


def test_the_ray_job_fits_kuberays_schema(ray_job_faults):
    assert ray_job_faults(RAY_JOB) == []
    misspelt = json.loads(json.dumps(RAY_JOB).replace("tolerations", "tolerances"))
    assert "tolerances" in ray_job_faults(misspelt)[0]


@pytest.mark.parametrize("resource", resources(), ids=lambda each: each["kind"])
def test_the_others_fit_kubernetes_schemas(resource):
    assert kubernetes_validate.validate(resource, KUBERNETES_VERSION, strict=True)


def test_the_vm_file_fits_rays_schema():
    schema = distribution("ray").locate_file("ray/autoscaler/ray-schema.json").read_text()
    jsonschema.validate(VMS, json.loads(schema))
    assert VMS["head_node_type"] in VMS["available_node_types"]


def test_the_vm_launcher_puts_the_token_where_the_images_user_looks():
    dockerfile = (CLUSTER / "Dockerfile").read_text()
    [user] = re.findall(r"useradd --create-home --uid 1000 (\w+)", dockerfile)
    assert f"\nENV HOME=/home/{user}\n" in dockerfile
    assert VMS["auth_mode"] == "token"
    assert "RAY_AUTH_TOKEN" not in " ".join(VMS["docker"]["run_options"])


def test_the_image_downloads_as_the_user_whose_caches_the_jobs_read():
    as_user = (CLUSTER / "Dockerfile").read_text().partition("\nUSER 1000\n")[2]
    [command] = re.findall(r"(?s)ENV HOME=.*\nRUN memcomp (download [^\n]*)", as_user)
    name, *arguments = command.split()
    flags = typer.main.get_command(app).commands[name].make_context(name, arguments).params
    assert (list(flags["tokenizer"]), flags["to"]) == (["o200k_base"], None)


def test_no_vm_has_rays_default_ami_whose_driver_is_too_old():
    assert all(each["node_config"].get("ImageId") for each in VMS["available_node_types"].values())


@pytest.mark.parametrize("name", ["kuberay-operator", "kuberay"], ids=["helm", "kustomize"])
def test_the_operator_reaches_the_head_however_it_was_installed(name):
    labels = {"app.kubernetes.io/name": name, "app.kubernetes.io/component": "kuberay-operator"}
    [rule] = [each for each in find("NetworkPolicy")["spec"]["ingress"] if "ports" in each]
    assert rule["from"][0]["podSelector"]["matchLabels"].items() <= labels.items()
    assert rule["ports"] == [{"protocol": "TCP", "port": 8265}]


def test_every_file_is_applied_or_mounted():
    [kustomization] = documents("kustomization.yaml")
    used = {"kustomization.yaml", *kustomization["resources"], *config_map("memcomp-nightly")}
    assert {path.name for path in KUBERNETES.iterdir()} == used


def test_one_image_has_the_locked_ray():
    images = {group["template"]["spec"]["containers"][0]["image"] for group in RAY_GROUPS}
    assert images == {mlflow_container()["image"]} == {VMS["docker"]["image"]}
    assert f"\nray=={RAY_CLUSTER['rayVersion']}\n" in (REPOSITORY / "requirements.lock").read_text()


def test_the_image_copies_files_that_exist_and_are_not_ignored():
    lines = re.findall(r"(?m)^COPY (.*) \S+$", (CLUSTER / "Dockerfile").read_text())
    allowed = (CLUSTER / "Dockerfile.dockerignore").read_text().split()
    assert lines
    for name in " ".join(lines).split():
        assert (REPOSITORY / name).exists()
        assert f"!{name}" in allowed


def test_secrets_are_references_and_nothing_is_public():
    assert RAY_CLUSTER["authOptions"] == {"mode": "token", "secretName": "memcomp-ray-token"}
    assert not {"Secret", "Ingress"} & {each["kind"] for each in resources()}
    assert not re.search("KEY|TOKEN|SECRET|PASSWORD", " ".join(config_map("memcomp-settings")))
    assert find("Service")["spec"]["type"] == RAY_GROUPS[0]["serviceType"] == "ClusterIP"
    policy = find("NetworkPolicy")["spec"]
    assert policy["podSelector"] == {}
    assert all("podSelector" in peer for rule in policy["ingress"] for peer in rule["from"])
    blocks = [p["ipBlock"] for r in policy["egress"] for p in r.get("to", []) if "ipBlock" in p]
    assert blocks
    assert all("169.254.0.0/16" in block["except"] for block in blocks)


def test_two_nights_cannot_overlap():
    assert find("CronJob")["spec"]["concurrencyPolicy"] == "Forbid"
    pod = SCHEDULER["template"]["spec"]
    clear, start, *waits = (each["args"] for each in [*pod["initContainers"], *pod["containers"]])
    assert {step[1] for step in (clear, *waits)} == {f"rayjob/{RAY_JOB['metadata']['name']}"}
    assert start == ["create", "--filename=/etc/memcomp/rayjob.yaml"]
    latest_end_s = (
        find("CronJob")["spec"]["startingDeadlineSeconds"] + SCHEDULER["activeDeadlineSeconds"]
    )
    assert RAY_JOB["spec"]["activeDeadlineSeconds"] < SCHEDULER["activeDeadlineSeconds"]
    assert latest_end_s < 24 * 3600


def test_the_nightly_command_parses_and_its_model_fits_the_gpu_group(tmp_path):
    shell, script = shlex.split(RAY_JOB["spec"]["entrypoint"])
    [mount] = RAY_GROUPS[0]["template"]["spec"]["containers"][0]["volumeMounts"]
    text = config_map("memcomp-nightly")[script.removeprefix(f"{mount['mountPath']}/")]
    (tmp_path / "memcomp").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (tmp_path / "memcomp").chmod(0o700)
    if sys.platform != "linux":
        pytest.skip("the script is for the image's GNU date")
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", **config_map("memcomp-settings")}
    days = [datetime.now(UTC) - timedelta(days=1, minutes=late) for late in (0, -5)]
    printed = subprocess.check_output([shell, "-c", text], env=environment, text=True)
    name, *arguments = printed.replace("/opt/memcomp", str(REPOSITORY)).splitlines()
    flags = typer.main.get_command(app).commands[name].make_context(name, arguments).params
    assert flags["archives"][0] in [f"s3://logs/chats/{day:%F}/" for day in days]
    assert flags["store"] == "s3://memories/store"
    assert flags["model"]
    need = model_workers(flags["min_workers"], flags["tensor_parallel"], flags["accelerator_type"])
    for groups in (worker_groups(), vm_groups()):
        offered, most = groups["gpu"]
        assert need.room([offered] * most) > need.count


@pytest.mark.parametrize("groups", [worker_groups(), vm_groups()], ids=["kubernetes", "ec2"])
def test_no_gpu_node_is_started_to_run_tasks(groups):
    assert groups["cpu"][0]["CPU"] > 1
    assert groups["gpu"][0] == {"CPU": 0, "GPU": 1}


def test_only_a_vm_is_given_all_its_gpus():
    """In the image or a pod, this would give a pod the GPUs that Kubernetes gave to others."""
    assert "--env NVIDIA_VISIBLE_DEVICES=all" in VMS["docker"]["run_options"]
    files = [CLUSTER / "Dockerfile", *KUBERNETES.iterdir()]
    assert not [file for file in files if re.search(r"(?m)^[^#]*NVIDIA_VISIBLE", file.read_text())]


def test_rays_own_commands_parse():
    """Parsed only, and in a process of its own: this one must not import Ray unprepared."""
    ray_commands = [*VMS["head_start_ray_commands"], *VMS["worker_start_ray_commands"]]
    commands = [shlex.split(command)[1:] for command in ray_commands]
    commands += [
        ["start", *(f"--{name}={value}" for name, value in group["rayStartParams"].items())]
        for group in RAY_GROUPS
    ]
    script = (
        "from ray.scripts.scripts import cli\n"
        f"for name, *words in {commands!r}: cli.commands[name].make_context(name, words)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
