"""What a finished run's model stage cost, and how much of the memories came from it.

python jobs/benchmarks/model_report.py RUN
"""

import argparse
import json
from pathlib import Path

from memcomp.store.results import RunResults
from memcomp.workflows.model_stage import model_counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the --out folder of a job with --model")
    run = parser.parse_args().run
    metrics = json.loads((run / "summary.json").read_bytes())["metrics"]
    counts = model_counts(metrics)
    origins = RunResults(run).scan("units").filter("selected").collect()["origin"].to_list()
    cost = (counts.prompt_tokens + counts.output_tokens) / metrics["source_tokens"]
    print(f"{counts.calls} calls, {cost:.2f} model tokens a source token")
    print(f"{counts.windows - counts.fallbacks} of {counts.windows} windows from the model")
    print(f"{counts.notes} notes and {counts.summaries} summaries passed the guards")
    print(f"{origins.count('model')} of {len(origins)} selected units from the model")


if __name__ == "__main__":
    main()
