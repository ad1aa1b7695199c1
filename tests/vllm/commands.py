"""vLLM's own commands."""

import sys
from pathlib import Path

VLLM = str(Path(sys.executable).with_name("vllm"))
ENGINE_FLAGS = [
    *("--dtype", "float32", "--enforce-eager", "--max-model-len", "2048"),
    *("--structured-outputs-config", '{"backend": "xgrammar", "disable_any_whitespace": true}'),
]
