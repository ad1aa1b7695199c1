"""What vLLM's own code picks on a GPU machine without nvcc. Only the GPU is pretended."""

import os

import pytest

from memcomp.llm.vllm_compilers import avoid_nvcc
from memcomp.llm.vllm_engine import prepare_environment

pytestmark = pytest.mark.vllm


@pytest.fixture
def pretend_gpu(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    prepare_environment()
    import vllm.v1.sample.ops.topk_topp_sampler  # noqa: F401  (while the platform is the real one)
    from vllm.platforms import current_platform
    from vllm.platforms.interface import DeviceCapability

    def pretend(major):
        capability = classmethod(lambda *_, **__: DeviceCapability(major, 0))
        monkeypatch.setattr(type(current_platform), "is_cuda", lambda _: True)
        monkeypatch.setattr(type(current_platform), "get_device_capability", capability)

    os.environ["CUDA_HOME"] = str(tmp_path)
    return pretend


def test_neither_flashinfers_sampler_nor_deepgemm_is_used(pretend_gpu):
    from vllm import envs
    from vllm.v1.sample.ops.topk_topp_sampler import flashinfer_sampler_supported

    pretend_gpu(9)
    assert avoid_nvcc({"model": "m"}) == {"model": "m"}
    assert not flashinfer_sampler_supported()
    assert not envs.VLLM_USE_DEEP_GEMM


def test_blackwell_gets_flash_attention_unless_the_user_chose(pretend_gpu):
    from vllm.config import AttentionConfig
    from vllm.engine.arg_utils import AsyncEngineArgs

    pretend_gpu(10)
    [(name, backend)] = avoid_nvcc({}).items()
    assert name in AsyncEngineArgs.__dataclass_fields__
    assert AttentionConfig(backend=backend).backend.name == "FLASH_ATTN"
    for chosen in ({name: "TRITON_ATTN"}, {"attention_config": {"backend": "TRITON_ATTN"}}):
        assert avoid_nvcc(chosen) == chosen
