"""Random PDDL problems, from their files to plans. The `planning` job has the competitions' problems."""

import random
from collections.abc import Iterator
from pathlib import Path

from bench import answers, package, problems
from bench.answers import Answers
from bench.contest import Commands, Contest, InC, InPython
from bench.peers import fast_downward
from bench.setting import Setting
from bench.sheets import columns_of

SIZES = {"small": 4, "large": 10}
EACH = 2  # problems in each domain
SECONDS = 10  # for each, at most
GAVE_UP = 3  # our exit status


def costs_in(plans: list[Path]) -> Answers:
    written = (plan for plan in plans if plan.exists() and plan.stat().st_size)
    return answers.from_lists([int(fast_downward.cost_in(plan))] for plan in written)


def solved(costs: Answers) -> str:
    return f"{len(costs)} solved, mean cost {costs[:, 1].mean():,.0f}"


def contest(setting: Setting, name: str, size: int) -> Contest:
    chance = random.Random(f"{setting.sample} {size}")
    texts = [make(chance, size) for make in (problems.ferry, problems.doors) for _ in range(EACH)]
    paths = [(setting.listed([domain]).path, setting.listed([problem]).path) for domain, problem in texts]
    plans = [setting.new_path(".plan") for _ in paths]
    lines = [(setting.lern, "solve", *each, "--time-limit", SECONDS) for each in paths]
    limit = f"--overall-time-limit={SECONDS}s"
    peer_lines = [fast_downward.command(*each, plan, limit) for each, plan in zip(paths, plans, strict=True)]
    peer = Commands(peer_lines, lambda _: costs_in(plans), statuses=(0, *fast_downward.OUT_OF_TIME))
    return Contest(
        *("Solving", f"{len(paths)} {name} problems", "problem", len(paths), solved),
        c=InC("solve", setting.table(columns_of(("domain", "problem"), paths)).path, SECONDS),
        command=Commands(lines, costs_in, statuses=(0, GAVE_UP)),
        python=InPython(package.solve, paths, SECONDS),
        peers=[peer.named("`lama-first`")],
    )


def run(setting: Setting) -> Iterator[Contest]:
    for name, size in SIZES.items():
        yield contest(setting, name, setting.size(size, least=3))
