"""Asks Ollama for a model's context, which its OpenAI-compatible API neither tells nor sets."""

import json
import re
from typing import Any

import openai

DEFAULT_CONTEXT_TOKENS = 4096
_OWNER = "library"  # as it lists the models of its own registry


def ollama_context(
    client: openai.OpenAI, model: str, owner: object, *, load_within_s: float | None
) -> int | None:
    """None if the server is not Ollama, or passes this model's requests on to a hosted one."""
    api = str(client.base_url).rstrip("/").removesuffix("/v1") + "/api"
    client = client.with_options(max_retries=0)
    if owner != _OWNER and not isinstance(_call(client, f"{api}/ps").get("models"), list):
        return None
    shown = _call(client, f"{api}/show", {"model": model})
    if shown.get("remote_host"):
        return None
    if load_within_s:
        # The context depends on the server's memory and settings, and shows only once the model
        # is loaded. No prompt means just that, and ends a size that another client asked for.
        patient = client.with_options(timeout=load_within_s)
        _call(patient, f"{api}/generate", {"model": model, "stream": False})
    names = (model.lower(), f"{model.lower()}:latest")
    for loaded in _call(client, f"{api}/ps").get("models") or ():
        if str(loaded.get("name")).lower() in names and loaded.get("context_length"):
            return int(loaded["context_length"])
    own = re.search(r"^num_ctx\s+(\d+)", str(shown.get("parameters")), re.MULTILINE)
    return int(own[1]) if own else DEFAULT_CONTEXT_TOKENS


def _call(client: openai.OpenAI, url: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
    """Empty where the server has no such thing."""
    try:
        text = client.post(url, body=body, cast_to=str) if body else client.get(url, cast_to=str)
        answer = json.loads(text)
    except (openai.APIError, ValueError):
        return {}
    return answer if isinstance(answer, dict) else {}
