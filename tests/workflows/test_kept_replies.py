"""By default a model's replies lie with the run or store that they serve, and nowhere else."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from memcomp import MemoryCompiler, offload
from memcomp.errors import UsageError
from memcomp.llm import kept_replies
from memcomp.llm.chat import ModelFailure, Reply, Subject
from memcomp.llm.kept_replies import ShelvedReplies
from memcomp.llm.options import ModelOptions
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.workflows.compress import CompressJob
from memcomp.workflows.dry_run import forecast
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import complete, completion, diary, stub_server
from tests.histories import agent_run
from tests.sample_runs import write_archive
from tests.sample_stores import chat

NIGHT = (
    chat("a1", "I adopted a greyhound called Pixel."),
    chat("a2", "I bought a cello for 900 euros."),
    chat("b1", "I climbed a volcano in Sicily.", user="ben"),
    chat("z1", "I started learning Hungarian.", user="zoe"),
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test here may leave anything in it."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.delenv("MEMCOMP_MODEL_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    yield
    assert list(folder.iterdir()) == []


@pytest.fixture
def server():
    """It refuses every request once it has answered `limit` of them."""

    def respond(body):
        if len(server.answered) >= server.limit:
            return 404, {}
        server.answered.append(body["messages"][1]["content"])
        server.meanwhile()
        return 200, complete(body)

    with stub_server(respond) as server:
        server.answered, server.limit, server.meanwhile = [], 10**6, lambda: None
        server.model = ModelJob("m", ModelOptions(base_url=server.url, concurrency=1))
        yield server


def kept_text(folder):
    return "".join(file.read_text() for file in folder.glob("_memcomp/replies/*"))


def failing_before_the_commit(nights, server):
    def interrupt(phase, done, total):
        if phase == "link" and done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        nights(*NIGHT, model=server.model, progress=interrupt)
    assert len(server.answered) == len(NIGHT)


def test_a_run_that_broke_off_pays_for_no_reply_twice(run_job, server, tmp_path):
    archive = write_archive(tmp_path / "in.jsonl", [diary(name, name) for name in "ABC"])
    server.limit = 2
    with pytest.raises(ModelFailure):
        run_job(archive, model=server.model)
    server.limit = 100
    assert run_job(archive, model=server.model)["metrics"]["model_cached_calls"] == 2
    assert len(set(server.answered)) == len(server.answered) == 6
    shelf = tmp_path / "out" / "_memcomp" / "replies"
    assert len(list(shelf.iterdir())) == 3  # one for each attempt, and the server's description
    assert not [path for path in (shelf, *shelf.iterdir()) if path.stat().st_mode & 0o077]


def test_an_overwritten_run_reuses_replies_and_keeps_only_those_of_its_input(run_job, tmp_path):
    with stub_server() as server:
        options = ModelOptions(base_url=server.url)
        run_job(write_archive(tmp_path / "1.jsonl", NIGHT), model=ModelJob("m", options))
    fewer = write_archive(tmp_path / "2.jsonl", NIGHT[1:])
    job = CompressJob(
        [str(fewer)], str(tmp_path / "out"), model=ModelJob("m", options, dry_run=True)
    )
    before = kept_text(tmp_path / "out")
    assert (forecast(job).counts.planned_calls, kept_text(tmp_path / "out")) == (0, before)
    for budget in (100, 50):
        summary = run_job(fewer, budget=budget, model=ModelJob("m", options), overwrite=True)
        assert summary["metrics"]["model_cached_calls"] == 3
    assert "Pixel" in before
    assert "Pixel" not in kept_text(tmp_path / "out")


def test_erasing_a_note_takes_its_users_replies(nights, server):
    nights(NIGHT[0])
    failing_before_the_commit(nights, server)
    assert "Pixel" in kept_text(nights.path)
    nights.store.forget("ada", note_id=nights.id_of("Pixel"))
    assert "pixel" not in nights.everything()
    assert "Sicily" in kept_text(nights.path)


def test_a_store_keeps_replies_until_their_night_is_committed(nights, server):
    server.limit = 2
    with pytest.raises(ModelFailure):
        nights(*NIGHT[:3], model=server.model)
    server.limit = 100
    assert nights(*NIGHT, model=server.model)["metrics"]["model_cached_calls"] == 2
    assert len(server.answered) == len(NIGHT)
    assert list(nights.path.glob("_memcomp/replies/*")) == []


@pytest.mark.parametrize(
    ("subject", "gone"),
    [({"user_id": "ada"}, ["pixel", "cello"]), ({"conversation_id": "a1"}, ["pixel"])],
)
def test_forget_reaches_the_replies_of_an_unfinished_night_and_no_others(
    nights, server, subject, gone
):
    failing_before_the_commit(nights, server)
    nights.store.forget(**subject)
    everything = nights.everything()
    assert [word for word in ("pixel", "cello", "volcano") if word not in everything] == gone
    assert nights(*NIGHT, model=server.model)["metrics"]["model_calls"] == 0


def test_a_night_that_fails_leaves_no_reply_on_a_user_who_was_forgotten_meanwhile(nights, server):
    server.meanwhile = lambda: len(server.answered) == 1 and nights.store.forget("ada")
    failing_before_the_commit(nights, server)
    assert "volcano" in nights.everything()
    assert "pixel" not in nights.everything()


def test_what_a_user_erases_in_a_chat_does_not_linger_in_an_earlier_nights_replies(nights, server):
    failing_before_the_commit(nights, server)
    assert "Pixel" in kept_text(nights.path)
    nights(chat("a3", "Please forget what I said about my greyhound.", day=3))
    assert "Pixel" not in kept_text(nights.path)
    assert "volcano" in kept_text(nights.path)
    nights.store.vacuum(0)
    assert kept_text(nights.path) == ""


@pytest.mark.parametrize("option", ["batch_dir", "cache_dir"])
def test_a_store_holds_no_folder_that_forget_cannot_reach(nights, option):
    with pytest.raises(UsageError, match="outside the store"):
        nights(*NIGHT, model=ModelJob("m", ModelOptions(**{option: nights.path / "kept"})))


def test_the_library_remembers_replies_only_while_it_is_open(server):
    calls = []
    for _ in range(2):
        with MemoryCompiler(model_name="m", model_options=server.model.options) as compiler:
            calls += [compiler.compress(NIGHT[0]).model_counts["calls"] for _ in range(2)]
    assert calls == [1, 0, 1, 0]


def test_an_agents_notes_are_kept_with_what_it_offloaded(tmp_path, tokenizer):
    settings = {"mode": "compress", "keep_recent_count": 2, "tokenizer": tokenizer, "model": "m"}
    with stub_server(lambda _: (200, completion("- the build is broken"))) as server:
        calls = []
        for _ in range(2):
            options = {"base_url": server.url}
            assert not offload(
                agent_run("openai"), tmp_path / "s", model_options=options, **settings
            ).error
            calls.append(len(server.bodies))
    assert calls[0] == calls[1] > 0
    assert (tmp_path / "s").stat().st_mode & 0o077 == 0


def test_a_named_cache_serves_any_run_in_place_of_its_own(run_job, server, tmp_path):
    archive = write_archive(tmp_path / "in.jsonl", NIGHT)
    model = ModelJob("m", ModelOptions(base_url=server.url, cache_dir=tmp_path / "cache"))
    for out in ("one", "two"):
        run_job(archive, model=model, out=str(tmp_path / out))
        assert kept_text(tmp_path / out) == ""
    assert len(server.answered) == len(NIGHT)


@pytest.fixture(params=["local", pytest.param("s3", marks=pytest.mark.s3)])
def shelf(request, tmp_path):
    is_local = request.param == "local"
    return ReplyShelf(f"{tmp_path if is_local else request.getfixturevalue('s3_folder')}/replies")


def test_many_workers_share_a_shelf_in_few_files(shelf, monkeypatch):
    monkeypatch.setattr(kept_replies, "_OBJECT_BYTES", 1500)
    workers, numbers = [ShelvedReplies(shelf, "m") for _ in range(2)], range(60)

    def put(n):
        workers[n % 2].put(f"k{n}", Reply(f"note\n{n}", "stop"), Subject(f"u{n % 3}", "c"))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(put, numbers))
    assert len(shelf.files()) <= 6
    later = ShelvedReplies(shelf, "m")
    assert [later.get(f"k{n}").text for n in numbers] == [f"note\n{n}" for n in numbers]
    shelf.drop_replies(lambda about: about.user_id == "u0")
    assert [bool(later.get(f"k{n}")) for n in numbers] == [n % 3 > 0 for n in numbers]
    assert ShelvedReplies(shelf, "other").get("k1") is None


def test_a_line_that_a_kill_tore_is_a_miss_and_goes_with_the_next_sweep(shelf):
    writer = ShelvedReplies(shelf, "m")
    writer.put("whole", Reply("yes", "stop"))
    (name,) = shelf.files()
    shelf.write(shelf.new_file("m"), b'{"key":"torn","about":["ada","c"],"reply":{"text":"Pix')
    reader = ShelvedReplies(shelf, "m")
    assert (reader.get("whole").text, reader.get("torn")) == ("yes", None)
    shelf.drop_replies(lambda _: False)
    assert shelf.files() == [name]
