"""Competition problems in DATA/pddl/DOMAIN/, beside Fast Downward. Each problem's line goes to stderr."""

import os
import resource
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

from bench.peers import fast_downward
from bench.report import Line, figure
from bench.setting import Setting, UnmeasurableError

SECONDS, BYTES = 10, 4 << 30
PEER = "lama-first"
MORE_SOLVED, FASTER, FASTER_WHEN_SLOW = 4, 10, 3


@dataclass(frozen=True)
class Solution:
    seconds: float
    cost: float

    def __str__(self) -> str:
        return f"{self.seconds:.4f} s, cost {self.cost:g}"


def attempt(command: list[str | Path], output: Path, plan: Path) -> Solution | None:
    """Counts the CPU time of the process and its children, which a busy machine does not stretch."""
    plan.unlink(missing_ok=True)
    arguments = [str(argument) for argument in command]
    with output.open("wb") as file, open(os.devnull, "wb") as nowhere:
        redirect = [(os.POSIX_SPAWN_DUP2, file.fileno(), 1), (os.POSIX_SPAWN_DUP2, nowhere.fileno(), 2)]
        process = os.posix_spawn(arguments[0], arguments, os.environ, file_actions=redirect)
    resource.prlimit(process, resource.RLIMIT_CPU, (SECONDS, SECONDS))
    resource.prlimit(process, resource.RLIMIT_AS, (BYTES, BYTES))
    _, status, usage = os.wait4(process, 0)
    seconds = usage.ru_utime + usage.ru_stime
    if status != 0 or seconds > SECONDS:
        return None
    return Solution(seconds, fast_downward.cost_in(plan))


def speed_line(work: str, pairs: list[tuple[Solution, Solution]]) -> Line:
    if not pairs:
        return Line(work, result="no such problems")
    mine, theirs = (geometric_mean(one.seconds for one in side) for side in zip(*pairs, strict=True))
    return Line(
        f"{work} ({len(pairs)})",
        f"{figure(mine * 1e3)} ms",
        f"{PEER}: {figure(theirs * 1e3)} ms",
        theirs / mine,
    )


def cost_line(pairs: list[tuple[Solution, Solution]]) -> Line:
    mine, theirs = (fmean(one.cost for one in side) for side in zip(*pairs, strict=True))
    ratio = geometric_mean(b.cost / a.cost for a, b in pairs if a.cost and b.cost)
    line = Line(
        "Mean plan cost; geometric mean of the ratios", figure(mine), f"{PEER}: {figure(theirs)}", ratio
    )
    return line.judged("no costlier", ratio >= 1 and mine <= theirs)


def run(setting: Setting) -> Iterator[Line]:
    found = sorted(setting.in_data("pddl").glob("*/*.pddl"))
    problems = [path for path in found if path.name != "domain.pddl"]
    if not problems:
        raise UnmeasurableError("needs pddl/DOMAIN/domain.pddl and its problems in `--data`")
    plan, log = setting.scratch / "plan", setting.scratch / "log"
    results, valid = [], 0
    for problem in problems:
        domain = problem.with_name("domain.pddl")
        theirs = attempt(fast_downward.command(domain, problem, plan), log, plan)
        mine = attempt([setting.lern, "solve", domain, problem], plan, plan)
        if mine and fast_downward.is_valid(domain, problem, plan):
            valid += 1
        elif mine:
            print(f"{problem}: the validator rejects our plan", file=sys.stderr)
        results.append((mine, theirs))
        print(f"{problem.parent.name}/{problem.stem}: ours {mine}; {PEER} {theirs}", file=sys.stderr)

    solved, peer_solved = (sum(one is not None for one in side) for side in zip(*results, strict=True))
    both = [(mine, theirs) for mine, theirs in results if mine and theirs]
    yield Line(f"PDDL problems solved, of {len(problems)}", str(solved), f"{PEER}: {peer_solved}").judged(
        f"{MORE_SOLVED} more", solved >= peer_solved + MORE_SOLVED
    )
    yield Line("Plans that unified-planning finds valid", str(valid)).judged("all", valid == solved)
    if both:
        yield speed_line("Solved by both, geometric mean", both).at_least(FASTER)
        slow = [pair for pair in both if pair[1].seconds > 1]
        yield speed_line("Those that take the peer over a second", slow).at_least(FASTER_WHEN_SLOW)
        yield cost_line(both)
