import pickle
import signal
import time
from pathlib import Path

import lernmatrix as lm
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
DOMAIN, PROBLEM = EXAMPLES / "pddl" / "domain.pddl", EXAMPLES / "pddl" / "problem.pddl"
MAZE = EXAMPLES / "worlds" / "maze.scene"

LAMPS = [f"lamp{number}" for number in range(40)]
ENDLESS = (  # for a search by breadth
    "(define (domain lamps) (:predicates (lit ?x)) (:action light :parameters (?x) :effect (lit ?x)))",
    f"(define (problem all) (:domain lamps) (:objects {' '.join(LAMPS)}) (:init)"
    f" (:goal (and {' '.join(f'(lit {lamp})' for lamp in LAMPS)})))",
)


def test_paths_and_texts_give_the_same_valid_plan():
    plan = lm.solve(str(DOMAIN), PROBLEM, time_limit=10)
    assert plan.solved
    assert plan == lm.solve(DOMAIN.read_text(), PROBLEM.read_text()) == pickle.loads(pickle.dumps(plan))
    assert lm.validate(plan, DOMAIN, PROBLEM) == lm.Verdict(True, plan.cost, None, "")
    verdict = lm.validate([plan.steps[0], *plan.steps[2:]], DOMAIN, PROBLEM)
    assert (bool(verdict), verdict.failed_step) == (False, 2)


def test_an_unsolvable_problem_says_why():
    domain = ENDLESS[0].replace(":effect", ":precondition (lit ?x) :effect")
    plan = lm.solve(domain, ENDLESS[1])
    assert plan.outcome == "unsolvable"
    assert "(lit lamp0)" in plan.reason
    assert plan.reason in repr(plan)
    assert lm.solve(DOMAIN, PROBLEM).reason == ""


def test_scenes_are_solved_and_drawn():
    assert "<svg" in lm.solve(MAZE, frames=True).frames
    stuck = lm.solve(MAZE, search="climb")
    assert (bool(stuck), stuck.outcome, stuck.frames) == (False, "stuck", None)
    assert "stuck, 4 steps" in repr(stuck)


def test_limits_and_ctrl_c_stop_a_search():
    assert lm.solve(*ENDLESS, search="breadth", time_limit=0.05).outcome == "out of time"
    assert lm.solve(*ENDLESS, search="breadth", max_bytes=8 << 20).outcome == "out of memory"
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        lm.solve(*ENDLESS, search="breadth", time_limit=30)
    signal.signal(signal.SIGALRM, before)
    assert time.monotonic() - started < 30  # or only the limit stopped it


def test_mistakes_are_named():
    with pytest.raises(FileNotFoundError, match="absent"):
        lm.solve(DOMAIN, "absent.pddl")
    with pytest.raises(ValueError, match=r"problem:1:\d+"):
        lm.solve(DOMAIN, "(define (nonsense))")
    with pytest.raises(ValueError, match="time_limit"):
        lm.solve(DOMAIN, PROBLEM, time_limit=0)
