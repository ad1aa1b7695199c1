import numpy as np
import pytest

from memcomp.errors import InputError
from memcomp.llm.vector_file import (
    MAGIC,
    Header,
    VectorMemory,
    pool_vectors,
    read_header,
    read_vectors,
    write_vectors,
)

VECTORS = np.random.default_rng(0).normal(size=(50, 64)).astype(np.float16).astype(np.float32)
HEADER = Header("a/model", "digest", 1, 50, 64, "Ada: moved to Lisbon")


@pytest.fixture
def path(tmp_path):
    write_vectors(tmp_path / "memory.vec", VectorMemory(HEADER, VECTORS))
    return tmp_path / "memory.vec"


def test_vectors_come_back_exactly_from_a_smaller_file(path):
    memory = read_vectors(path)
    assert memory.header == HEADER
    np.testing.assert_array_equal(memory.vectors, VECTORS)
    assert path.stat().st_size < 0.6 * VECTORS.nbytes


@pytest.mark.parametrize("damage", [lambda data: data[:-100], lambda data: data[:-9] + b"\0" * 9])
def test_the_text_outlives_damaged_vectors(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"vectors .* are damaged"):
        read_vectors(path)
    assert read_header(path).text == HEADER.text


def test_no_flipped_byte_goes_unnoticed(path):
    data = path.read_bytes()
    for at in [*range(260), *range(260, len(data), 97)]:
        path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        with pytest.raises(InputError):
            read_vectors(path)


def test_a_newer_format_is_refused_by_name(path):
    path.write_bytes(path.read_bytes().replace(MAGIC, b"memcomp-vectors 2\n"))
    with pytest.raises(InputError, match="newer"):
        read_header(path)


def test_pooling_takes_means_and_keeps_the_remainder():
    rows = np.array([[1], [3], [5], [7], [10]], np.float32)
    assert pool_vectors(rows, 2).tolist() == [[2], [6], [10]]
