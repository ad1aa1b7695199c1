import json
import os
import pickle
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import tiktoken
from huggingface_hub import hf_hub_download

from memcomp.errors import MemcompError, UsageError
from memcomp.llm.embeddings import DEFAULT_EMBEDDER
from memcomp.tokens import hugging_face_encoder, load_tokenizer

TEXTS = ["", "Ada moved to Lisbon.", "  两只猫 🐈\n\n\tnaïve \x00\xad", "it's 1234567 o'clock"]


@pytest.fixture
def saved_tokenizer(tmp_path):
    """Written by hand, since the library's two major versions build one in different ways."""
    vocabulary = {"[UNK]": 0, "[PAD]": 1, "cat": 2}
    padding = {"strategy": {"Fixed": 4}, "direction": "Right", "pad_to_multiple_of": None}
    definition = {
        "version": "1.0",
        "truncation": {"max_length": 4, "strategy": "LongestFirst", "stride": 0},
        "padding": padding | {"pad_id": 1, "pad_type_id": 0, "pad_token": "[PAD]"},
        "added_tokens": [],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(definition))
    return tmp_path


@pytest.fixture
def load_behind_a_silent_proxy(tmp_path):
    """Loads a tokenizer in a process whose every download is accepted and never answered."""
    load_tokenizer("gpt2")  # now in the Hub's cache

    def load(name, **environment):
        script = (
            "import sys, memcomp.tokens as tokens\n"
            "tokens.AUTO_WAIT_S = 1\n"
            "tokens.NAMED_WAIT_S = 5\n"
            "print(*(tokens.load_tokenizer(sys.argv[1]).name for _ in range(2)))"
        )
        with socket.create_server(("127.0.0.1", 0)) as proxy:
            address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
            environment |= {"https_proxy": address, "HTTPS_PROXY": address}
            environment |= {"no_proxy": "", "NO_PROXY": "", "TIKTOKEN_CACHE_DIR": str(tmp_path)}
            return subprocess.run(
                [sys.executable, "-c", script, name],
                env={**os.environ, **environment},
                capture_output=True,
                text=True,
                timeout=100,
            )

    return load


@pytest.mark.parametrize("name", ["o200k_base", "cl100k_base"])
def test_counts_are_tiktokens(shared, name):
    texts = [*TEXTS, "<|endoftext|>", "lone \ud800 surrogate", "a long text. " * 10_000]
    expected = [len(tiktoken.get_encoding(name).encode(t, disallowed_special=())) for t in texts]
    assert load_tokenizer(name).count_each(texts) == expected
    assert [load_tokenizer(name).count(text) for text in texts] == expected


def test_auto_prefers_o200k_base(shared):
    assert load_tokenizer().name == "o200k_base"


def test_a_text_on_which_tiktoken_gives_up_is_still_counted(tokenizer):
    assert 1000 < tokenizer.count(" " * 1_000_000 + "a") <= 1_000_001


def test_gpt2_is_the_same_encoding_as_the_hubs_own_tokenizer():
    from_vocabulary, published = load_tokenizer("gpt2"), load_tokenizer("openai-community/gpt2")
    texts = [*TEXTS, "<|endoftext|>", "lone \ud800 surrogate"]
    assert from_vocabulary.count_each(texts) == published.count_each(texts)
    assert from_vocabulary.count("Hello world") == 2


def test_auto_falls_back_to_gpt2_and_says_so_once(load_behind_a_silent_proxy):
    result = load_behind_a_silent_proxy("auto")
    assert result.stdout == "gpt2 gpt2\n"
    assert result.stderr == "o200k_base cannot be downloaded, so tokens are counted with gpt2\n"


def test_a_named_tokenizer_never_falls_back(load_behind_a_silent_proxy):
    result = load_behind_a_silent_proxy("o200k_base")
    assert result.returncode == 1
    assert "TIKTOKEN_CACHE_DIR" in result.stderr.splitlines()[-1]


def test_a_saved_tokenizer_neither_cuts_nor_pads(saved_tokenizer):
    assert load_tokenizer(str(saved_tokenizer)).count_each(["cat", "cat " * 9]) == [1, 9]


def test_the_embedders_ids_are_the_same_in_every_version_of_the_library():
    """Stored vectors are compared with new ones."""
    file = Path(hf_hub_download(DEFAULT_EMBEDDER, "tokenizer.json"))
    encode = hugging_face_encoder(file.read_text(encoding="utf-8"), most_tokens=6)
    assert encode("Naïve \ud800 cat") == [101, 15743, 4937, 102]
    assert encode("cat " * 200) == [101, *[4937] * 4, 102]


def test_a_folders_name_loads_it_from_anywhere(saved_tokenizer, monkeypatch):
    monkeypatch.chdir(saved_tokenizer)
    assert load_tokenizer(".").name == str(saved_tokenizer)


def test_a_pickled_tokenizer_brings_its_vocabulary(saved_tokenizer, tokenizer):
    pickled = pickle.dumps(load_tokenizer(str(saved_tokenizer)))
    (saved_tokenizer / "tokenizer.json").unlink()
    assert pickle.loads(pickled).count("cat cat") == 2
    assert pickle.loads(pickle.dumps(tokenizer)).count_each(TEXTS) == tokenizer.count_each(TEXTS)


def test_a_folder_without_a_tokenizer_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match=r"tokenizer\.json"):
        load_tokenizer(str(tmp_path))


def test_an_unknown_name_lists_the_encodings():
    with pytest.raises(MemcompError, match="cl100k_base"):
        load_tokenizer("no such tokenizer")
