import ipaddress
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.sample_runs import SAMPLE, texts
from tests.servers import unshare

_ADDRESS = re.compile(r'inet_addr\("([^"]+)"\)|inet_pton\(AF_INET6, "([^"]+)"')


def is_loopback(text):
    address = ipaddress.ip_address(text)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


@pytest.mark.ray
def test_a_local_run_talks_and_listens_only_on_loopback(tmp_path, tokenizer):
    """The namespace has no way out, so that a failure here reaches nobody either."""
    if not (shutil.which("strace") and shutil.which("ip")):
        pytest.skip("needs strace and ip")
    command = [
        *(*unshare("--net"), "sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
        *("strace", "--follow-forks", "--output-separately", "--seccomp-bpf"),
        *("--output", tmp_path / "trace", "--trace", "bind,listen,connect,sendto,sendmsg,sendmmsg"),
        *(sys.executable, "-m", "memcomp", "compress", SAMPLE, "--out", tmp_path / "out"),
        *("--tokenizer", tokenizer.name),
    ]
    # MLflow turns its telemetry off by itself under pytest and in CI, which would prove nothing.
    hints = (
        "CI",
        "GITHUB_",
        "PYTEST_",
        "MLFLOW_",
        "DO_NOT_TRACK",
        "RAY_",
        "AWS_",
        "HF_HUB_OFFLINE",
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hints)}
    subprocess.run(command, env=environment, check=True)
    assert len(texts(tmp_path / "out")) == 5

    contacted, listening = [], []
    for trace in tmp_path.glob("trace.*"):
        bound = {}
        for line in trace.read_text(errors="replace").splitlines():
            call, socket = re.match(r"(\w*)\(?(\d*)", line).groups()
            addresses = [v4 or v6 for v4, v6 in _ADDRESS.findall(line)]
            if call == "bind":
                bound[socket] = addresses
            elif call == "listen":
                listening += bound.get(socket, [])
            else:
                contacted += addresses
                assert "port=htons(53)" not in line, "a name was looked up"
    assert len(contacted) > 10
    assert len(listening) > 3
    assert {address for address in contacted + listening if not is_loopback(address)} == set()
