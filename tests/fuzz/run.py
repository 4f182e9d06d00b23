"""Runs fuzz targets on their seeds, their past findings and the corpus that earlier runs left."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from seeds import seeds

HERE = Path(__file__).resolve().parent
TARGETS = sorted(path.stem.removeprefix("fuzz_") for path in HERE.glob("fuzz_*.c"))
# Saving syncs, which costs nothing in memory.
SCRATCH = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


def fuzz(build, target, seconds, scratch):
    corpus, findings = build / "corpus" / target, HERE / "findings" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target, build / "lern", scratch)):
        (corpus / f"seed-{number}").write_bytes(seed)
    command = [build / "tests" / "fuzz" / f"fuzz_{target}", corpus, *[findings] * findings.exists()]
    command += [f"-max_total_time={seconds}" if seconds else "-runs=0", "-timeout=20", "-close_fd_mask=3"]
    command += [f"-artifact_prefix={build}/{target}-", "-max_len=8192", "-print_final_stats=1"]
    # A command that refuses its input leaves other libraries' memory to the system.
    sanitizer = f"detect_leaks={int(target != 'text')}:allocator_may_return_null=1:quarantine_size_mb=32"
    environment = {**os.environ, "ASAN_OPTIONS": sanitizer, "UBSAN_OPTIONS": "print_stacktrace=1"}
    before = os.times()
    done = subprocess.run(
        command, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    log = done.stderr.decode(errors="replace")
    if done.returncode:
        print(re.sub(r"(?m)^#\d+\t.*\n", "", log))
        return False
    inputs, edges = re.findall(r"#(\d+)\s+DONE\s+cov: (\d+)", log)[-1]
    print(f"{target}: clean for {seconds} s ({cpu:.0f} s of CPU), {inputs} inputs, {edges} edges", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder built with -DLERN_FUZZ=ON")
    parser.add_argument("seconds", type=int, help="for each target; 0 only replays")
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; all by default")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        targets = given.targets or TARGETS
        clean = [fuzz(given.build.resolve(), target, given.seconds, Path(scratch)) for target in targets]
    sys.exit(not all(clean))


if __name__ == "__main__":
    main()
