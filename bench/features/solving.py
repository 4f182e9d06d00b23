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

SIZES = {"small": 4, "large": 14}
EACH = 2  # problems in each domain


def costs_in(plans: list[Path]) -> Answers:
    return answers.from_lists([int(fast_downward.cost_in(plan))] for plan in plans)


def solved(costs: Answers) -> str:
    return f"{len(costs)} solved, mean cost {costs[:, 1].mean():,.0f}"


def contest(setting: Setting, name: str, size: int) -> Contest:
    chance = random.Random(f"{setting.sample} {size}")
    texts = [make(chance, size) for make in (problems.ferry, problems.doors) for _ in range(EACH)]
    paths = [(setting.listed([domain]).path, setting.listed([problem]).path) for domain, problem in texts]
    plans = [setting.new_path(".plan") for _ in paths]
    peer_lines = [fast_downward.command(*each, plan) for each, plan in zip(paths, plans, strict=True)]
    return Contest(
        *("Solving", f"{len(paths)} {name} problems", "problem", len(paths), solved),
        c=InC("solve", setting.table(columns_of(("domain", "problem"), paths)).path),
        command=Commands([(setting.lern, "solve", *each) for each in paths], costs_in),
        python=InPython(package.solve, paths),
        peers=[Commands(peer_lines, lambda _: costs_in(plans)).named("`lama-first`")],
    )


def run(setting: Setting) -> Iterator[Contest]:
    for name, size in SIZES.items():
        yield contest(setting, name, setting.size(size, least=3))
