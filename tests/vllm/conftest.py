import pytest


@pytest.fixture(scope="session")
def model():
    """Small enough for two cores. It tests the plumbing and the guards, not quality."""
    from huggingface_hub import snapshot_download

    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    snapshot_download(name, allow_patterns=["*.json", "*.safetensors", "merges.txt"])
    return name
