import json
import math
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest
import random_worlds
from command_line import LERN, lern, write

CORRIDOR = "start:\nR..\ngoal:\n..R\nrule step:\nR. -> .R\n"
CORRIDOR_PLAN = "(step r1c1)\n(step r1c2)\n; cost = 2 (unit cost)\n"


def solve(scene, *options):
    return lern("solve", write("world.scene", scene), *options)


def row(scene, search="fast"):
    return random_worlds.solve(LERN, scene, "--search", search)[0]


def shipped(name):
    return (random_worlds.WORLDS / f"{name}.scene").read_text()


@pytest.mark.parametrize(("name", "fewest"), [("maze", 28), ("blocks", 12), ("8-puzzle", 31)])
def test_the_papers_worlds(name, fewest):
    assert row(shipped(name), "breadth")["length"] == fewest
    for search in ("fast", "similarity"):
        plan = solve(shipped(name), "--search", search).out
        assert solve(shipped(name), "--validate", write("plan", plan)).out.startswith("valid")


def test_large_worlds():
    chance = random.Random(1)
    for scene in (random_worlds.maze(chance, 100), random_worlds.blocks(chance, 12, 5)):
        assert row(scene)["outcome"] == "solved"


def test_the_survey_counts_every_state():
    rows = random_worlds.solve(LERN, shipped("8-puzzle"), "--survey")
    assert sum(each["states"] for each in rows) == math.factorial(9) // 2
    assert sum(each["states"] for each in rows if each["distance"] == 31) == 2
    assert solve(CORRIDOR.replace("R..", ".R.").replace("..R", "?R?"), "--survey").out.splitlines()[1:] == [
        "0,1.000000,1",
        ",0.500000,1",
    ]


@pytest.mark.parametrize("search", ["fast", "similarity", "breadth", "optimal"])
def test_an_odd_puzzle_is_proved_unsolvable(search):
    scene = "start:\n213\n45.\ngoal:\n123\n45.\nlet t = 12345\nrule slide turning:\nt. -> .t"
    assert solve(scene, "--search", search).status == 1


def test_climbing_says_when_it_is_stuck():
    assert solve(CORRIDOR, "--search", "climb").out == CORRIDOR_PLAN
    result = solve(
        "start:\nR.#.\n....\ngoal:\n..#R\n....\n" + random_worlds.rules_of("maze"), "--search", "climb"
    )
    assert (result.status, result.out) == (3, "")
    assert "stuck after 1 step:" in result.err


def test_only_optimal_weighs_costs():
    scene = CORRIDOR + "rule jump cost 2.5:\nR?. -> .?R"
    assert row(scene, "breadth")["steps"] == ["(jump r1c1)"]
    assert solve(scene, "--search", "optimal").out == CORRIDOR_PLAN.replace("unit", "general")


def test_pieces_never_overlap_and_variables_agree():
    rules = "let x = A B\nrule pair:\nx | x -> C | C\n"
    assert solve(f"start:\nAB\ngoal:\nC?\n{rules}").status == 1
    assert row(f"start:\nBAB\ngoal:\nC??\n{rules}")["steps"] in (
        ["(pair B r1c1 r1c3)"],
        ["(pair B r1c3 r1c1)"],
    )


@pytest.mark.parametrize(("floor", "status"), [("a", 0), ("b", 0), ("c", 1)])
@pytest.mark.parametrize("others", ["aaaa", "defg"])
def test_a_variable_that_is_only_tested(floor, status, others):
    scene = f"start:\nR.{others}\n.{floor}....\ngoal:\n.R????\n??????\nlet x = ab\nrule go:\nR. -> .R\n?x ?x"
    assert solve(scene + "\nrule wear:\na -> c", "--search", "similarity").status == status


@pytest.mark.parametrize(
    "scene",
    [
        "\ufeff" + CORRIDOR.replace("\n", "  \r\n\r\n"),
        CORRIDOR.replace("\n", " ; note\r  "),
        CORRIDOR.replace("R", "Ж"),
        "RULE step :\n robot\t.->. robot\nGoal: . . robot\nStart: robot\u00a0. .",
    ],
)
def test_scenes_as_people_type_them(scene):
    assert solve(scene).out == CORRIDOR_PLAN


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("start:", "start", "world.scene:1:6: expected :"),
        ("start:", "# a maze\nstart:", "1:1: expected start:"),
        ("goal:\n..R\n", "", "no goal:"),
        ("..R\n", ".R\n", "4:1: this row has 2 cells"),
        ("..R\n", "..R\n...\n", "the goal has 2 rows"),
        ("R..", "R?.", "2:2: the start cannot have a ?"),
        ("R..", "R(.", "( cannot be a symbol"),
        ("R..\ngoal:\n..R", "R . .\ngoal:\n. . R", "6:1: R. is not a symbol"),
        ("-> .R", "-> .R.", "6:1: every row of a rule"),
        ("->", "", "needs a picture before"),
        ("R. -> .R", "R? -> .R", "must be ? after"),
        ("R. -> .R", "R|. -> .R|", "a | must stand between pieces"),
        ("R. -> .R", "R. -> .x\nlet x = R", "only on the right"),
        ("rule", "let R = .\nrule", "R is already a symbol"),
        ("step", "step sideways", "5:11: expected turning"),
        ("step", "step cost -1", "expected a number"),
        ("rule", "rule STEP:\nR -> .\nrule", "already a rule"),
        ("rule", "similarity: close\nrule", "near or exact"),
    ],
)
def test_mistakes_are_placed(old, new, message):
    solve(CORRIDOR.replace(old, new)).refused(message)


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ("(step r1c1)", "the goal is not reached: r1c2 has R, not ."),
        ("(step r1c1) (step r1c1)", "step 2, (step r1c1): the picture there is not what the rule recognises"),
        ("(step r1c3)", "does not fit"),
        ("(step r2c1)", "expected a place"),
        ("(hop r1c1)", "no such rule"),
    ],
)
def test_wrong_plans(plan, reason):
    result = solve(CORRIDOR, "--validate", write("plan", plan), "--format", "json")
    assert result.status == 1
    assert reason in json.loads(result.out)["reason"]


def frames(scene):
    assert solve(scene, "--frames", "out.svg").status == 0
    drawing = ElementTree.parse("out.svg")
    return drawing, drawing.findall("{*}g[@class='frame']")


def test_frames_show_each_step_and_keep_text_as_text():
    drawing, drawn = frames("start: <b>& . .\ngoal: . . <b>&\nrule <i>:\n<b>& . -> . <b>&")
    assert [frame[0].text for frame in drawn] == ["start", "1 (<i> r1c1)", "2 (<i> r1c2)"]
    assert drawing.find(".//{*}g[@id='s0']/{*}text").text == "<b>&"
    assert [frame.find(".//{*}use[@href='#s0']").get("x") for frame in drawn[1:]] == ["10", "20"]


def test_a_long_plan_is_sampled_to_its_end():
    _, drawn = frames(CORRIDOR.replace("..", "." * 600))
    assert (len(drawn), drawn[-1][0].text) == (400, "600 (step r1c600)")


@pytest.mark.parametrize("limit", [["--time-limit", "50ms"], ["--memory-limit", "2"]])
@pytest.mark.parametrize("mode", ["--search=fast", "--search=breadth", "--survey"])
def test_limits_hold_during_search(limit, mode):
    tiles = "123456789ABCDEF"
    start, goal = (
        "\n".join(order[at : at + 4] for at in range(0, 16, 4)) for order in (f"21{tiles[2:]}.", f"{tiles}.")
    )
    result = solve(
        f"start:\n{start}\ngoal:\n{goal}\nlet t = {tiles}\nrule slide turning:\nt. -> .t", mode, *limit
    )
    assert (result.status, result.out) == (3, "")
    assert f"{limit[0][2:].split('-')[0]} limit" in result.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--search", "best"], "no search"),
        (["--time-limit", "0"], "above 0"),
        (["--memory-limit", "4 bananas"], "512M or 4G"),
        (["--frames", "world.scene"], "ends in .svg"),
        (["--frames", "missing/out.svg"], "cannot write"),
        (["--survey", "--search", "climb"], "neither together"),
        (["--validate", "missing"], "cannot open"),
    ],
)
def test_bad_usage(options, message):
    solve(CORRIDOR, *options).refused(message)
    assert Path("world.scene").read_text() == CORRIDOR


def test_a_rule_is_found_among_many_whatever_its_case():
    rules = "".join(f"rule r{number}:\na s{number} -> s{number} a\n" for number in range(20_000))
    scene = f"start:\na .\ngoal:\n. a\n{rules}rule Gö:\na . -> . a\n"
    assert lern("solve", write("many.scene", scene)).out.startswith("(Gö r1c1)")
    assert lern("solve", "many.scene", "--validate", write("plan.txt", "(gö r1c1)")).status == 0
    lern("solve", write("many.scene", f"{scene}rule R77:\na -> .\n")).refused("already a rule called R77")
