"""The whole job's speed, as ratios from one run. It needs Linux and two idle cores.

python jobs/benchmarks/speed.py [PART...] [--quick] [--update docs/speed.md]
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import speed_archives as archives
from speed_archives import TOKENIZER, Archive, Talk
from speed_timing import MEMCOMP, Timer

from memcomp.errors import MemcompError

_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
_USUAL_FILES = {
    "longmemeval": "longmemeval/s_dev.json.gz",
    "msc": "msc/msc_personasummary",
    "locco": "locco/LOCCO.json.gz",
    "locomo": "locomo/locomo_dev.json.gz",
}
_DATA_OF = {"short": ["msc", "locco"], "start": ["locomo"]}  # the rest take LongMemEval
_BLOCK = re.compile(r"(?<=<!-- make bench -->\n).*?(?=<!-- end -->)", re.DOTALL)


class Row(NamedTuple):
    what: str
    figure: str
    aim: str = ""
    basis: str = ""


def judged(what: str, value: float, unit: str, aim: float, basis: str, least: bool = False) -> Row:
    is_met = value >= aim if least else value <= aim
    verdict = f"{'≥' if least else '≤'} {aim:g}{unit}{'' if is_met else ', **missed**'}"
    return Row(what, f"{value:.{1 if value >= 3 else 2}f}{unit}", verdict, basis)


class Bench:
    """Each of `PARTS` is a method that yields rows. `sizing` fills as jobs are timed."""

    def __init__(self, files: dict[str, str], scratch: Path, *, quick: bool) -> None:
        self._scratch, self._quick = scratch, quick
        self._timer = Timer(scratch, rounds=1 if quick else 3)
        self._talks: Callable[[str], list[Talk]] = cache(lambda n: archives.load(n, files[n]))
        self.sizing: list[tuple[str, ...]] = []

    def floor(self) -> Iterator[Row]:
        yield self._over_floor("LongMemEval S", self._long, 25)
        once = self._by_length[1]
        cpu_s, floor_s = self._timer.inline_s(once), self._timer.floor_s(once, 1)
        basis = f"{_size(once)}: {cpu_s:.1f} s over {floor_s:.2f} s"
        yield Row(
            "The same with no repeats and no Ray, in CPU time", f"{cpu_s / floor_s:.1f}×", "", basis
        )

    def short(self) -> Iterator[Row]:
        yield self._over_floor("MSC", self._repeated("msc", self._talks("msc"), 5), 25)
        days = archives.by_day(self._talks("locco"))
        yield self._over_floor("LOCCO, a day at a time", self._repeated("locco", days, 4), 25)

    def cores(self) -> Iterator[Row]:
        one, two = (self._timer.job(self._long, n, "ray").net_s for n in (1, 2))
        floors = [self._timer.floor_s(self._long, n) for n in (1, 2)]
        basis = f"{one:.1f} s over {two:.1f} s; the floor itself gains {floors[0] / floors[1]:.2f}×"
        yield judged("Two cores over one", one / two, "×", 1.7, basis, least=True)

    def ray(self) -> Iterator[Row]:
        ray, pool = (self._timer.job(self._long, 2, runner).net_s for runner in ("ray", "pool"))
        basis = f"{ray:.1f} s over {pool:.1f} s"
        yield judged("Ray over a plain process pool", ray / pool, "×", 1.25, basis)
        starts = [self._timer.start_s(2, runner) for runner in ("ray", "pool")]
        yield Row("A one-line job", f"{starts[0]:.1f} s", "", f"{starts[1]:.1f} s on the pool")

    def scale(self) -> Iterator[Row]:
        sizes = [self._repeated(f"scale-{n}", self._talks("longmemeval"), n) for n in (10, 100)]
        small, large = (self._timer.job(archive, 2, "ray") for archive in sizes)
        span = f"From {sizes[0].tokens / 1e6:.0f} to {sizes[1].tokens / 1e6:.0f} million tokens"
        basis = f"{large.net_s:.1f} s over {small.net_s:.1f} s"
        yield judged(f"{span}: time", large.net_s / small.net_s, "×", 11, basis)
        basis = f"{large.driver_bytes / 1e6:.0f} MB over {small.driver_bytes / 1e6:.0f} MB"
        growth = large.driver_bytes / small.driver_bytes
        yield judged(f"{span}: the driver's memory", growth, "×", 1.1, basis)
        most = max(small.most_bytes, large.most_bytes) / 1e9
        yield judged(f"{span}: the largest process", most, " GB", 2, "Peak resident memory")

    def length(self) -> Iterator[Row]:
        sets = self._by_length
        each_s = [self._timer.inline_s(archive) / archive.conversations for archive in sets]
        for at in (1, 2):
            longer, shorter = (
                round(a.tokens / a.conversations, -3) for a in (sets[at], sets[at - 1])
            )
            what = f"A conversation of {longer:,.0f} tokens over one of {shorter:,.0f}"
            basis = f"{each_s[at]:.3f} s over {each_s[at - 1]:.3f} s of CPU time, on the same text"
            yield judged(what, each_s[at] / each_s[at - 1], "×", 12, basis)

    def start(self) -> Iterator[Row]:
        rounds = 3 if self._quick else 9
        seconds = self._timer.median_s(*MEMCOMP, "--help", rounds=rounds)
        yield judged("`memcomp --help`", seconds, " s", 0.5, f"Median of {rounds}")
        one = archives.write(self._scratch / "locomo.jsonl", self._talks("locomo")[:1])
        command = (*MEMCOMP, "compile", one.path, "--tokenizer", TOKENIZER)
        seconds = self._timer.median_s(*command, rounds=rounds)
        basis = f"Median of {rounds}; {one.tokens:,} tokens"
        yield judged("`memcomp compile` of a LoCoMo conversation", seconds, " s", 2, basis)

    @cached_property
    def _long(self) -> Archive:
        return self._repeated("long", self._talks("longmemeval"), 30)

    @cached_property
    def _by_length(self) -> list[Archive]:
        talks = self._talks("longmemeval")
        talks = talks[: 10 if self._quick else min(40, len(talks) // 10 * 10)]
        cuts = {
            "tenths": archives.in_tenths(talks),
            "whole": talks,
            "tens": archives.in_tens(talks),
        }
        return [archives.write(self._scratch / f"{name}.jsonl", cut) for name, cut in cuts.items()]

    def _repeated(self, name: str, talks: list[Talk], millions: int) -> Archive:
        tokens = millions * 1_000_000 // (10 if self._quick else 1)
        return archives.write(self._scratch / f"{name}.jsonl", talks, tokens)

    def _over_floor(self, name: str, archive: Archive, aim: int) -> Row:
        job_s, floor_s = self._timer.job(archive, 2, "ray").net_s, self._timer.floor_s(archive, 2)
        hours = 2 * job_s / archive.conversations * 1e6 / 3600
        tokens, rate = archive.tokens / archive.conversations, archive.tokens / job_s / 2
        self.sizing.append((name, f"{tokens:,.0f}", f"{round(rate, -3):,.0f}", f"{hours:.1f}"))
        basis = f"{_size(archive)}: {job_s:.1f} s over {floor_s:.2f} s"
        return judged(f"The job over the floor: {name}", job_s / floor_s, "×", aim, basis)


PARTS = [Bench.floor, Bench.short, Bench.cores, Bench.ray, Bench.scale, Bench.length, Bench.start]


def _size(archive: Archive) -> str:
    return f"{archive.conversations:,} conversations, {archive.tokens / 1e6:.1f} million tokens"


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _report(rows: list[tuple[str, ...]], sizing: list[tuple[str, ...]], quick: bool) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{model[1] if model else platform.machine()}, Python {platform.python_version()}"
    note = " This is a quick run, whose inputs are too small for steady figures." * quick
    blocks = [f"Two cores of: {machine}.{note}\n", _table(("", "Measured", "Aim", "From"), rows)]
    if sizing:
        header = (
            "Conversations like",
            "Tokens each",
            "Tokens a second a core",
            "CPU hours a million",
        )
        blocks.append(_table(header, sizing))
    return "\n".join(blocks)


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--quick", action="store_true", help="a tenth of the input")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="put a whole run's tables here")
    for name, file in _USUAL_FILES.items():
        parser.add_argument(f"--{name}", default=str(_DATA / file), metavar="PATH")
    arguments = parser.parse_args()
    page = arguments.update
    if unknown := [name for name in arguments.parts if name not in parts]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(parts)}")
    if page and (arguments.quick or arguments.parts):
        parser.error("--update takes a whole run, so that the page's figures belong together")
    if page and not (page.is_file() and _BLOCK.search(page.read_text())):
        parser.error(f"{page} has no block from <!-- make bench --> to <!-- end -->")
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        parser.error("this needs Linux, and two cores")

    chosen = list(dict.fromkeys(arguments.parts or parts))
    for name in (name for part in chosen for name in _DATA_OF.get(part, ["longmemeval"])):
        archives.require(name, getattr(arguments, name))

    rows: list[tuple[str, ...]] = []
    with tempfile.TemporaryDirectory(prefix="memcomp-bench-") as scratch:
        bench = Bench(vars(arguments), Path(scratch), quick=arguments.quick)
        for name in chosen:
            for row in parts[name](bench):
                print(f"  {row.what}: {row.figure}", file=sys.stderr)
                rows.append(row)
    report = _report(rows, bench.sizing, arguments.quick)
    print(report, end="")
    if page:
        page.write_text(_BLOCK.sub(lambda _: report, page.read_text()))


if __name__ == "__main__":
    try:
        main()
    except MemcompError as error:
        sys.exit(f"speed: {error}")
