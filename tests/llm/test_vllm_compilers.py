from memcomp.llm.vllm_compilers import missing_build_tools


def test_what_triton_lacks_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sysconfig.get_path", lambda _: str(tmp_path))
    assert "install gcc" in missing_build_tools()
    (tmp_path / "clang").touch(0o700)
    assert "install python3-dev" in missing_build_tools()
    (tmp_path / "Python.h").touch()
    assert missing_build_tools() is None
