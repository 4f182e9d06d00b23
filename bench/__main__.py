"""Measures Lernmatrix beside its peers, and prints one Markdown table."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import ours, peers, report
from bench.jobs import JOBS
from bench.setting import Setting
from bench.workloads import SAMPLES, MissingDataError


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="CMake's folder (default: build)")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="holds spelling/NAME/pairs.csv")
    parser.add_argument("--sample", choices=SAMPLES, default="report", help="which cues (default: report)")
    parser.add_argument("--only", nargs="+", choices=JOBS, metavar="NAME", help=f"of: {', '.join(JOBS)}")
    parser.add_argument("--rounds", type=int, default=5, help="repeats of each timing (default: 5)")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"--data {arguments.data} is not a folder")
    for program in (ours.COMMAND, ours.API_TIMER):
        if not (arguments.build / program).is_file():
            parser.error(f"{arguments.build / program} is missing: run make first")
    return arguments


def run_jobs(setting: Setting, names: list[str]) -> None:
    lines: list[report.Line] = []
    for number, name in enumerate(names, 1):
        print(f"[{number}/{len(names)}] {name}", file=sys.stderr)
        lines.extend(JOBS[name](setting))
    print(report.table(lines), end="\n\n")
    print("Times in µs are for one cue. A ratio is the peer's cost over ours, so more is better.")
    print("Quality is the percent of cues whose right row comes first / in the first ten.")
    print(f"The {setting.sample} sample; one thread unless stated; rounds: {setting.rounds}.")
    print(report.conditions(ours.kernel_in_use(setting.build), setting.cpus, peers.DISTRIBUTIONS))


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="lern-bench-") as scratch:
        setting = Setting(
            arguments.build.resolve(), Path(scratch), arguments.data, arguments.sample, arguments.rounds
        )
        try:
            run_jobs(setting, arguments.only or list(JOBS))
        except (MissingDataError, subprocess.CalledProcessError) as error:
            sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
