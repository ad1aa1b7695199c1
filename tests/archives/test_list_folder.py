from concurrent.futures import ThreadPoolExecutor

from pyarrow.fs import LocalFileSystem

from memcomp.archives.files.locations import list_folder


def test_a_folder_is_listed_and_a_missing_one_is_empty(tmp_path):
    (tmp_path / "a").touch()
    assert [each.base_name for each in list_folder(LocalFileSystem(), str(tmp_path))] == ["a"]
    assert list_folder(LocalFileSystem(), str(tmp_path / "missing")) == []


def test_a_folder_that_another_writer_is_making_is_empty(tmp_path):
    folder = tmp_path / "replies"

    def make_and_remove():
        for _ in range(3000):
            folder.mkdir()
            folder.rmdir()

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(make_and_remove)
        while not writer.done():
            assert list_folder(LocalFileSystem(), str(folder)) == []
        writer.result()
