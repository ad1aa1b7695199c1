import gzip
import os
import subprocess
import sys

import pytest

from memcomp.dataflow.stages import InProcessRunner
from memcomp.errors import MemcompError, UsageError
from memcomp.options import CompileOptions
from memcomp.store.folder import Folder
from memcomp.store.results import RunResults
from memcomp.workflows.compress import CompressJob, compress
from tests.sample_runs import SAMPLE, archive_of_many_parts, texts

pytestmark = pytest.mark.s3


@pytest.mark.ray
@pytest.mark.slow
def test_ray_workers_read_and_write_s3_with_the_users_credentials_file(
    s3_folder, tmp_path, tokenizer
):
    Folder(s3_folder).write("in/chats.jsonl.gz", gzip.compress(SAMPLE.read_bytes()))
    environment = {**os.environ, "HOME": str(tmp_path)}
    (tmp_path / ".aws").mkdir()
    (tmp_path / ".aws/credentials").write_text(
        f"[default]\naws_access_key_id = {environment.pop('AWS_ACCESS_KEY_ID')}\n"
        f"aws_secret_access_key = {environment.pop('AWS_SECRET_ACCESS_KEY')}\n"
    )
    arguments = [f"{s3_folder}/in/", "--out", f"{s3_folder}/out", "--tokenizer", tokenizer.name]
    subprocess.run(
        [sys.executable, "-m", "memcomp", "compress", *arguments], env=environment, check=True
    )
    compress(CompressJob([str(SAMPLE)], str(tmp_path / "out"), tokenizer.name), InProcessRunner())
    assert texts(f"{s3_folder}/out") == texts(tmp_path / "out")


def test_a_run_in_s3_resumes_and_is_overwritten(s3_folder, tmp_path, tokenizer):
    archive = archive_of_many_parts(tmp_path, 100)

    def run(budget, progress=lambda *_: None, **fields):
        options = CompileOptions(budget)
        job = CompressJob([str(archive)], s3_folder, tokenizer.name, compile=options, **fields)
        return compress(job, InProcessRunner(), progress)

    def interrupt(phase, done, _):
        if (phase, done) == ("compile", 1):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(100, interrupt)
    with pytest.raises(UsageError, match="no finished run"):
        RunResults(s3_folder)
    assert run(100)["parts_resumed"] == 1
    assert len(texts(s3_folder)) == 100
    assert Folder(s3_folder).entries("_memcomp/spills") == []
    with pytest.raises(UsageError, match="budget_tokens"):
        run(20)
    assert run(20, overwrite=True)["metrics"]["tokens_max"] <= 20


def test_someone_elses_objects_are_refused(s3_folder, tokenizer):
    Folder(s3_folder).write("thesis.txt", b"mine")
    with pytest.raises(UsageError, match=r"thesis\.txt"):
        compress(CompressJob([str(SAMPLE)], s3_folder, tokenizer.name), InProcessRunner())


def test_a_wrong_key_is_one_line(s3_folder, tokenizer, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(MemcompError, match=rf"^cannot \w+ {s3_folder}.*$"):
        compress(CompressJob([str(SAMPLE)], s3_folder, tokenizer.name), InProcessRunner())
