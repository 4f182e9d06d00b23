"""Fast Downward's `lama-first`, and unified-planning's validator as a judge that we did not write."""

import re
import sys
from importlib import metadata
from pathlib import Path

from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.io import PDDLReader
from unified_planning.shortcuts import get_environment

OUT_OF_TIME = (21, 23)  # exit statuses, in translating and in searching


def command(domain: Path, problem: Path, plan: Path, *options: str) -> list[str | Path]:
    driver = metadata.distribution("up-fast-downward").locate_file(
        "up_fast_downward/downward/fast-downward.py"
    )
    files: list[str | Path] = ["--plan-file", plan, "--sas-file", plan.with_suffix(".sas")]
    return [sys.executable, str(driver), *files, *options, "--alias", "lama-first", domain, problem]


def cost_in(plan: Path) -> float:
    """As it writes a plan, and as we do."""
    return float(re.findall(r"; cost = (\S+)", plan.read_text())[0])


def within_the_validators_grammar(domain: str) -> str:
    """It reads neither `either` nor a type with two parents. Widening a predicate's declared arguments, and
    not saying that a type with another parent is also an object, change no plan's validity."""
    head, action, rest = domain.lower().partition("(:action")
    if "(either" not in head:
        return domain
    head = re.sub(r"\(either[^)]*\)", "object", re.sub(r";.*", "", head))
    types = re.findall(r"\(:types([^)]*)\)", head)[0]
    groups = re.findall(r"(.*?)\s-\s+(\S+)", types, re.DOTALL)
    parents = {name: parent for names, parent in groups for name in names.split() if parent == "object"}
    parents |= {name: parent for names, parent in groups for name in names.split() if parent != "object"}
    return (
        head.replace(types, "".join(f" {name} - {parent}" for name, parent in parents.items()))
        + action
        + rest
    )


def is_valid(domain: Path, problem: Path, plan: Path) -> bool:
    get_environment().error_used_name = False  # PDDL lets a type and an object share a name
    reader, validator = PDDLReader(), SequentialPlanValidator()
    validator.skip_checks = True  # It would refuse costs that are given only where they are used.
    task = reader.parse_problem_string(within_the_validators_grammar(domain.read_text()), problem.read_text())
    verdict = validator.validate(task, reader.parse_plan(task, str(plan)))
    return bool(verdict.status == ValidationResultStatus.VALID)
