"""Lets vLLM start on a GPU machine that has only the driver, and no CUDA toolkit.

vLLM's wheel brings most kernels ready-made. FlashInfer's and DeepGEMM's are built with nvcc at
their first use, and vLLM 0.32 picks some of them without looking for it. Triton and PyTorch's
compiler need no nvcc, but Triton builds its launchers with a C compiler.
"""

import os
import shutil
import sysconfig
from pathlib import Path
from typing import Any

# The warm-up would build FlashInfer's sampler, which is for top-k and top-p. No request has those.
NO_BUILT_SAMPLER = {"VLLM_USE_FLASHINFER_SAMPLER": "0"}

_BLACKWELL = 100  # the one family whose first choice for attention is FlashInfer


def avoid_nvcc(arguments: dict[str, Any]) -> dict[str, Any]:
    """The engine's arguments, with ready-made kernels where others cannot be built."""
    from vllm.platforms import current_platform
    from vllm.utils.flashinfer import has_flashinfer

    if not current_platform.is_cuda() or has_flashinfer():  # which looks for nvcc
        return arguments
    os.environ.setdefault("VLLM_USE_DEEP_GEMM", "0")  # for FP8 models
    is_chosen = "attention_config" in arguments
    if current_platform.is_device_capability_family(_BLACKWELL) and not is_chosen:
        return {"attention_backend": "FLASH_ATTN"} | arguments
    return arguments


def missing_build_tools() -> str | None:
    """What Triton looks for and this machine lacks. vLLM reports only that its engine died."""
    if not (os.environ.get("CC") or shutil.which("gcc") or shutil.which("clang")):
        return "vLLM needs a C compiler, and this machine has none: install gcc"
    if not Path(sysconfig.get_path("include"), "Python.h").is_file():
        return "vLLM needs Python's headers, and this machine has none: install python3-dev"
    return None
