"""Real servers on loopback, started once and shared by the tests that ask for them."""

import json
import os
import shutil
import socket
import subprocess
import time
import uuid
from contextlib import contextmanager
from itertools import islice

import psutil
import pyarrow.fs
import pytest

S3_ACCESS_KEY, S3_SECRET_KEY = "memcomp-test", "only-for-a-server-on-loopback"

# Any connection may take a port that the system chose before a slow server binds it. These lie
# below the system's range and above Ray's, and each pytest worker has its own.
_FIRST_PORT = 20_000 + 500 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 24)
_UNUSED_PORTS = iter(range(_FIRST_PORT, _FIRST_PORT + 500))


def free_ports(count):
    return list(islice(filter(_is_free, _UNUSED_PORTS), count))


def _is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def wait_for(condition, what, timeout_s=120, pause_s=0.05):
    """The first true value of `condition`, for which an OSError means "not yet"."""
    deadline, last_error = time.monotonic() + timeout_s, None
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except OSError as error:
            last_error = error
        time.sleep(pause_s)
    raise TimeoutError(f"waited {timeout_s} s for {what}") from last_error


@contextmanager
def running(command, **options):
    """A process that has ended, with all its children, when the block is left."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                    try:
                        member.kill()
                    except psutil.NoSuchProcess:
                        continue


def unshare(namespace):
    """The prefix that runs a command as root of a new Linux namespace, such as `--net`."""
    prefix = ["unshare", namespace, *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if not shutil.which("unshare") or subprocess.call([*prefix, "true"]):
        pytest.skip(f"needs `unshare {namespace}`")
    return prefix


@pytest.fixture(scope="session")
def ray_address():
    """Connects the tests to a local Ray. A subprocess joins it with `--address`."""
    from memcomp.dataflow.cluster import connect

    with connect("local", num_cpus=2):
        import ray

        yield ray.get_runtime_context().gcs_address


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    """SeaweedFS, as its endpoint and a client of the tests' own."""
    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS's `weed` on PATH (conda-forge has it as seaweedfs)")
    home = tmp_path_factory.mktemp("s3")
    credentials = [{"accessKey": S3_ACCESS_KEY, "secretKey": S3_SECRET_KEY}]
    identity = {"name": "test", "credentials": credentials, "actions": ["Admin"]}
    (home / "s3.json").write_text(json.dumps({"identities": [identity]}))
    flags = [
        f"-{part}.port{kind}"
        for part in ("s3", "master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    command = [
        *("weed", "server", f"-dir={home}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
        *("-s3", f"-s3.config={home}/s3.json", "-s3.port.iceberg=0", "-master.peers=none"),
        *("-master.telemetry=false", "-master.volumeSizeLimitMB=256", "-volume.max=16"),
        "-volume.minFreeSpace=0",
        *(f"{flag}={port}" for flag, port in ports.items()),
    ]
    endpoint = f"http://127.0.0.1:{ports['-s3.port']}"
    with (home / "log").open("w") as log, running(command, cwd=home, stdout=log, stderr=log):
        wait_for(lambda: socket.create_connection(("127.0.0.1", ports["-s3.port"])), "S3").close()
        client = pyarrow.fs.S3FileSystem(
            access_key=S3_ACCESS_KEY,
            secret_key=S3_SECRET_KEY,
            region="us-east-1",
            endpoint_override=endpoint,
            allow_bucket_creation=True,
        )

        def takes_writes():
            client.create_dir("memcomp")
            with client.open_output_stream("memcomp/ready") as file:
                return file.write(b"ready")

        wait_for(takes_writes, "S3 to take a write")
        yield endpoint, client


@pytest.fixture(scope="session")
def s3_environment(s3_server):
    return {
        "AWS_ENDPOINT_URL": s3_server[0],
        "AWS_ACCESS_KEY_ID": S3_ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY": S3_SECRET_KEY,
        "AWS_REGION": "us-east-1",
    }


@pytest.fixture
def s3_folder(s3_environment, monkeypatch):
    """A new `s3://` folder, with this process and its children set up to reach it."""
    for name, value in s3_environment.items():
        monkeypatch.setenv(name, value)
    return f"s3://memcomp/{uuid.uuid4().hex}"
