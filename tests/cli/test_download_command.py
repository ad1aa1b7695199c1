import os
import shlex
import shutil
import subprocess
import sys

import pytest

from memcomp.workflows.download import model_files
from tests.servers import unshare

MODEL = "sentence-transformers/all-MiniLM-L6-v2"  # the smallest with safetensors weights
OFFLINE_RUN = """
import sys
from huggingface_hub import snapshot_download
from memcomp import MemoryCompiler
from memcomp.llm.embeddings import open_embedder
from memcomp.llm.options import ModelOptions
from memcomp.llm.profile import resolve_model

compiled = MemoryCompiler().compress([{"role": "user", "content": "I keep bees."}])
print(compiled.text, compiled.tokenizer, open_embedder().embed(["bees"]).shape)
snapshot_download(sys.argv[1], local_files_only=True)  # as vLLM does
profile = resolve_model(sys.argv[1], ModelOptions())
print(profile.context_tokens, profile.tokenizer.count("bees"))
"""


def download(*flags):
    command = [sys.executable, "-m", "memcomp", "download", *map(str, flags)]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_copy_of_the_folder_serves_a_machine_without_a_network(tmp_path, tokenizer):
    isolated = unshare("--net")
    fetched = download("--to", tmp_path / "here", "--embedder", "none", "--model", MODEL)
    if "cannot be" in fetched.stderr and fetched.returncode == 1:
        pytest.skip("needs the Hugging Face Hub")
    assert fetched.returncode == 0, fetched.stderr
    shutil.move(tmp_path / "here", tmp_path / "over there")
    exports = [line.split("=", 1) for line in shlex.split(fetched.stdout) if line != "export"]
    moved = {name: value.replace("/here/", "/over there/") for name, value in exports}
    environment = os.environ | {"HF_HOME": str(tmp_path / "empty")} | moved
    command = [*isolated, sys.executable, "-c", OFFLINE_RUN, MODEL]
    printed = subprocess.check_output(command, env=environment, text=True)
    assert printed == f"User: keeps bees {tokenizer.name} (1, 384)\n512 1\n"
    weights = list((tmp_path / "over there").glob("hub/*/snapshots/*/model.safetensors"))
    assert [path.stat().st_size > 50e6 for path in weights] == [True]


def test_a_model_that_cannot_be_had_is_one_line(tmp_path, tokenizer, downloaded, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    failed = download("--tokenizer", tokenizer.name, "--model", "a/b")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.splitlines()[-1].startswith("memcomp: model 'a/b' cannot be downloaded")


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (
            "config.json model-1.safetensors consolidated.safetensors pytorch_model.bin a/b.json",
            "model-1.safetensors config.json",
        ),
        (
            "config.json pytorch_model.bin training_args.bin tf_model.h5",
            "pytorch_model.bin config.json",
        ),
        ("README.md config.json model.gguf", ""),
    ],
)
def test_weights_are_fetched_in_one_format(files, wanted):
    assert model_files(files.split()) == wanted.split()
