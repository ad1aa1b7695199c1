"""The job's generation throughput beside bare vLLM's, on the same prompts in one run.

    python jobs/benchmarks/model_throughput.py ARCHIVE --model M [--window-tokens N]

Both sides load and warm up their engine before the clock starts. Retries and summaries are off,
so that the prompts do not depend on the replies. The job's clock runs from its first part
entering the pool to its last part leaving it, and so includes windows, guards and any idling.
"""

import argparse
import dataclasses
import json
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from memcomp.archives.local import read_archives
from memcomp.archives.options import ReadOptions
from memcomp.archives.records import Whole
from memcomp.dataflow.ray_runner import RayRunner
from memcomp.dataflow.stages import PoolStage, Stage, Step
from memcomp.frontend import embedded
from memcomp.frontend.model.front_end import ModelFrontEnd
from memcomp.frontend.model.replies import notes_schema
from memcomp.frontend.sanitize import sanitize
from memcomp.llm import vllm_engine
from memcomp.llm.chat import Request
from memcomp.llm.client import ModelClient
from memcomp.llm.options import ModelOptions
from memcomp.llm.profile import ModelProfile, resolve_model
from memcomp.options import FrontEndOptions
from memcomp.workflows.compress import CompressJob, compress
from memcomp.workflows.model_job import ModelJob

WARM_UP = Request("Reply in JSON.", "Hello", 8, notes_schema(1))


class ClockedRunner(RayRunner):
    """Appends to `log` when each call of a pool's step began and ended."""

    def __init__(self, log: Path) -> None:
        super().__init__("local")
        self._log = log

    def run(self, items: Sequence[Any], stages: Sequence[Stage | PoolStage]) -> Iterator[Any]:
        return super().run(items, [self._clocked(stage) for stage in stages])

    def _clocked(self, stage: Stage | PoolStage) -> Stage | PoolStage:
        if isinstance(stage, Stage):
            return stage
        return dataclasses.replace(stage, factory=clocked(stage.factory, self._log))


def clocked(factory: Callable[[], Any], log: Path) -> Callable[[], Step]:
    def start() -> Step:
        step = factory()
        step.front_end.client.run(step.front_end.client.ask(WARM_UP))

        def call(part: Any) -> Any:
            began = time.time()
            part = step(part)
            with log.open("a") as file:
                print(began, time.time(), file=file)
            return part

        return call

    return start


def measure_job(archive: str, profile: ModelProfile) -> tuple[int, int, float]:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "calls")
        model = ModelJob(profile.name, profile.options, max_workers=1, max_fallback_rate=1)
        with ClockedRunner(log) as runner:
            summary = compress(CompressJob([archive], f"{scratch}/out", model=model), runner)
        times = [float(word) for word in log.read_text().split()]
    metrics = summary["metrics"]
    return metrics["model_prompt_tokens"], metrics["model_output_tokens"], max(times) - min(times)


def measure_bare(archive: str, profile: ModelProfile) -> tuple[int, int, float]:
    records = read_archives([archive], ReadOptions())
    wholes = (record.conversation for record in records if isinstance(record, Whole))
    conversations = [sanitize(conversation, FrontEndOptions()) for conversation in wholes]
    with ModelFrontEnd(ModelClient(profile, dry_run=True), defers=True) as planner:
        planned = planner.enrich((each, embedded.lower(each)) for each in conversations)
    requests = [request for result in planned for request in result.pending]

    vllm_engine.prepare_environment()
    from vllm import LLM

    engine = LLM(**vllm_engine.engine_arguments(profile))

    def generate(batch: list[Request]) -> Any:
        sampling = [vllm_engine.sampling_parameters(request) for request in batch]
        return engine.chat([request.messages for request in batch], sampling, use_tqdm=False)

    generate([WARM_UP])
    began = time.time()
    outputs = generate(requests)
    seconds = time.time() - began
    engine.llm_engine.engine_core.shutdown()
    prompt_tokens = sum(len(output.prompt_token_ids) for output in outputs)
    return prompt_tokens, sum(len(output.outputs[0].token_ids) for output in outputs), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("--model", required=True)
    parser.add_argument("--window-tokens", type=int, default=ModelOptions().window_tokens)
    arguments = parser.parse_args()
    options = ModelOptions(
        window_tokens=arguments.window_tokens, attempts=1, summaries=False, cache=False
    )
    profile = resolve_model(arguments.model, options)
    report: dict[str, Any] = {}
    for side, measure in (("job", measure_job), ("bare", measure_bare)):
        prompt_tokens, output_tokens, seconds = measure(arguments.archive, profile)
        report[side] = {
            "prompt_tokens": prompt_tokens,
            "output_tokens": output_tokens,
            "seconds": round(seconds, 1),
            "output_tokens_per_s": round(output_tokens / seconds, 2),
        }
    ratio = report["job"]["output_tokens_per_s"] / report["bare"]["output_tokens_per_s"]
    print(json.dumps(report | {"ratio": round(ratio, 3)}, indent=2))


if __name__ == "__main__":
    main()
