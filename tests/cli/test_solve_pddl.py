import json
import os
import random
import time

import pytest
from command_line import lern, write
from pddl_model import Task

RANDOM_TASKS = int(os.environ.get("RANDOM_TASKS", "100"))
ACTION = ":parameters (?x - a) :precondition (p ?x) :effect (q ?x)"


def solve(
    *options, action=ACTION, types="a b", more="", objects="o - a", start="(p o)", goal="(q o)", last=""
):
    head = f"(define (domain d) (:requirements :adl) (:types {types})\n(:predicates (p ?x) (q ?x))"
    write("d.pddl", f"{head}\n{more}\n(:action act {action}))")
    write(
        "p.pddl",
        f"(define (problem t) (:domain d) (:objects {objects})\n(:init {start}) (:goal {goal}) {last})",
    )
    return lern("solve", "d.pddl", "p.pddl", *options)


def row(*options):
    return json.loads(lern("solve", "d.pddl", "p.pddl", "--format", "json", *options).out)


def test_random_tasks_agree_with_the_plain_model():
    lengths = []
    for seed in range(RANDOM_TASKS):
        chance = random.Random(seed)
        task = Task(chance)
        write("d.pddl", task.domain())
        write("p.pddl", task.problem())
        fewest = task.least(by_steps=True)
        lengths.append(fewest)
        found = {search: row("--search", search) for search in ("fast", "similarity", "breadth", "optimal")}
        for plan in found.values():
            assert plan["outcome"] == ("unsolvable" if fewest is None else "solved"), seed
            assert task.replay(plan["steps"]) == (plan["length"], plan["cost"], fewest is not None), seed
        if not fewest:
            continue
        assert (found["breadth"]["length"], found["optimal"]["cost"]) == (
            fewest,
            task.least(by_steps=False),
        ), seed
        steps = chance.choices(found["fast"]["steps"], k=fewest + 1)
        verdict = row("--validate", write("plan", "\n".join(steps)))
        assert (verdict["length"], verdict["cost"], verdict["verdict"] == "valid") == task.replay(steps), seed
    assert lengths.count(None) > RANDOM_TASKS / 10
    assert sum((length or 0) > 1 for length in lengths) > RANDOM_TASKS / 5


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"action": ACTION.upper(), "objects": "O - A"},
        {"action": ":effect (q ?x) :parameters (?x - a)"},
        {"action": ":parameters (?x -a) :precondition () :effect (and(q?x)())"},
        {"action": ":parameters (?x - (either b a)) :precondition (and) :effect (and (q ?x) (not (q ?x)))"},
        {"action": ":parameters (?x) :effect (and (when (p ?x) (q ?x)) (not (q ?x)) (not (p ?x)))"},
        {"more": "; Müller ) (\r\n"},
        {"more": "(:constants o - a)", "objects": ""},
        {"more": "(:constants o - b)"},
        {"more": "(:action act :parameters (?x - b) :effect (p ?x))"},
        {"more": "(:requirements :fluents) (:functions (total-cost))", "start": "(p o) (= (total-cost) 0)"},
        {"types": "c - b c - a", "objects": "o - c"},
        {"types": "c - (either a b) object", "objects": "o - c"},
        {"types": "a - b b - a", "objects": "o - b"},
        {"types": "a o p", "start": "(p o) (p o) (not (q o))"},
        {"objects": "o\u00a0-\u00a0(either a b)"},
        {"goal": "(and (exists (?y - a) (q ?y)) (forall (?y - b) (not (= ?y ?y))))"},
    ],
)
def test_forms_that_competitions_use(change):
    result = solve(**change)
    assert (result.status, result.out, result.err) == (0, "(act o)\n; cost = 1 (unit cost)\n", "")


@pytest.mark.parametrize("goal", ["(p o)", "()", "(and)", "(not (q o))"])
def test_a_goal_that_holds_needs_no_steps(goal):
    result = solve(goal=goal)
    assert (result.status, result.out) == (0, "; cost = 0 (unit cost)\n")


@pytest.mark.parametrize(
    "goal", ["(p z)", "(q z)", "(not (p o))", "(= o z)", "(or)", "(and (q o) (not (q o)))"]
)
@pytest.mark.parametrize("search", ["fast", "climb"])
def test_a_goal_out_of_reach_is_unsolvable(goal, search):
    result = solve("--search", search, objects="o z - a", goal=goal)
    assert (result.status, result.out) == (1, "")
    assert "unsolvable" in result.err


def test_a_goal_that_nothing_makes_true_is_named():
    assert "makes (q z) true" in solve(objects="o z - a", goal="(and (q o) (not (p z)) (q z))").err
    assert "makes (p z) true" in solve(objects="o z - a", goal="(p z)").err
    assert solve(objects="o z - a", goal="(or (q z) (q o))").status == 0
    assert solve(goal="(not (p o))").err.endswith("no plan reaches the goal\n")


def test_costs_count_only_under_a_metric():
    action = ":parameters (?x) :effect (and (q ?x) (increase (total-cost) 2) (increase (total-cost) 0.5))"
    assert solve(action=action).out.endswith("; cost = 1 (unit cost)\n")
    assert solve(action=action, last="(:metric minimize (total-cost))").out.endswith("= 2.5 (general cost)\n")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"more": "(:derived (q ?x) (p ?x))"}, "d.pddl:3:1: :derived: derived predicates"),
        ({"more": "(:durative-action go)"}, "durative actions"),
        ({"more": "(:process flow)"}, "processes"),
        ({"more": "(:requirements :open-world)"}, ":open-world is not supported"),
        ({"more": "(:functions (f) - a)"}, "object fluents"),
        ({"more": "(:timeless (p o))"}, ":timeless is not a supported section"),
        ({"action": ":vars (?x) :effect (q ?x)"}, ":vars is not supported"),
        ({"action": ":precondition (> (f) 1)"}, "numeric fluents"),
        ({"action": ":precondition (= (f) 1)"}, ":numeric-fluents"),
        ({"action": ":effect (increase (f) 1)"}, "numeric fluents"),
        ({"action": ":effect (increase (total-cost) (* 2 3))"}, "numeric fluents"),
        ({"action": ":effect (increase (total-cost) -1)"}, "negative costs"),
        ({"action": ":effect (when (p o) (increase (total-cost) 1))"}, "conditional costs"),
        ({"action": ":effect (oneof (p o) (q o))"}, "uncertain"),
        ({"start": "(at 10 (p o))"}, "timed initial literals"),
        ({"goal": "(preference g (q o))"}, "preferences"),
        ({"last": "(:constraints (always (p o)))"}, "trajectory constraints"),
        ({"last": "(:metric maximize (total-cost))"}, ":metric is not supported"),
        ({"action": ":effect (q ?y)"}, "d.pddl:4:25: the variable ?y is not declared"),
        ({"action": ":effect (q o o)"}, "d.pddl:4:22: q takes 1 argument, not 2"),
        ({"action": ":parameters (?x ?x)"}, "?x is declared twice"),
        ({"start": "(r o)"}, "p.pddl:2:9: the predicate r is not declared"),
        ({"start": "(p é) (p z)", "objects": "é o"}, "p.pddl:2:17: the object z is not declared"),
        ({"start": "(p o) (not (p o))"}, "both true and false"),
        ({"objects": "o - c"}, "p.pddl:1:47: the type c is not declared"),
        ({"objects": "o – a"}, "p.pddl:1:45: – is typographic"),
        ({"objects": "o -"}, "expected a type after -"),
        ({"goal": "(q o"}, "p.pddl:1:1: this ( is never closed"),
        ({"goal": "(q o))"}, "this ) closes nothing"),
        ({"goal": "(q o) (p o)"}, "one condition"),
        ({"goal": "(not " * 300 + "(q o)" + ")" * 300}, "nested more than 200"),
        ({"last": "(:domain other)"}, "not for the domain d"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(change, message):
    solve(**change).refused(message)


def test_types_times_objects_are_limited():
    def typed(count):
        names = range(count)
        objects = " ".join(f"o{name} - t{name}" for name in names)
        return solve(types=" ".join(["a", *(f"t{name}" for name in names)]), objects=f"o - a {objects}")

    assert typed(9_990).status == 0
    typed(10_000).refused("types times the number of objects")


def test_files_as_people_save_them():
    clean = solve().out
    with open("p.pddl") as file:
        problem = file.read()
    for saved in ("\ufeff" + problem.replace("\n", "\r\n"), b"; M\xfcller\r" + problem.encode()):
        assert lern("solve", "d.pddl", write("saved.pddl", saved)).out == clean
    assert lern("solve", "d.pddl", "-", stdin=problem).out == clean
    lern("solve", "d.pddl", write("saved.pddl", problem.encode("utf-16"))).refused("saved.pddl:1:", "UTF-8")
    lern("solve", "d.pddl", write("saved.pddl", "")).refused("expected (define (problem NAME)")
    lern("solve", "p.pddl", "d.pddl").refused("the domain comes first")
    lern("solve", "d.pddl").refused("takes two files")


@pytest.mark.parametrize(
    ("plan", "verdict"),
    [
        ("; found by hand\n0: (ACT  o) [1]\n", "valid: 1 step, cost 1"),
        ("", "invalid: the goal is not reached: (q o) is false"),
        ("(act o)\n(act z)", "invalid: step 2, (act z): the precondition fails: (p z) is false"),
        ("(act w)", "invalid: step 1, (act w): w is of the wrong type"),
        ("(act u)", "invalid: step 1, (act u): u is not an object"),
        ("(act)", "invalid: step 1, (act): the action takes 1 argument"),
        ("(fly o)", "invalid: step 1, (fly o): the domain has no such action"),
    ],
)
def test_validation_names_the_step_that_fails(plan, verdict):
    result = solve("--validate", write("plan", plan), objects="o z - a w - b")
    assert (result.status, result.out) == (int(verdict.startswith("invalid")), verdict + "\n")


@pytest.mark.parametrize(
    ("limit", "precondition", "message"),
    [
        (["--memory-limit", "8M"], "()", "memory limit"),
        (["--time-limit", "0.1"], "(not (= ?f ?f))", "time limit"),
        (["--time-limit", "0.1"], "(forall (?g ?h ?i ?j ?k ?l) (= ?g ?g))", "time limit"),
    ],
)
def test_limits_hold_during_grounding(limit, precondition, message):
    action = f":parameters (?a ?b ?c ?d ?e ?f) :precondition {precondition} :effect (q ?a)"
    began = time.monotonic()
    result = solve(*limit, action=action, objects=" ".join(["o", *(f"o{i}" for i in range(200))]))
    assert (result.status, result.out) == (3, "")
    assert message in result.err
    assert time.monotonic() - began < 30  # unlimited, it would take days
