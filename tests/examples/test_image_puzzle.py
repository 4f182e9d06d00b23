import re
import subprocess

from command_line import LERN, ROOT

PROGRAM = LERN.with_name("lern-image-puzzle")
START, GOAL = (ROOT / "examples" / "image_puzzle" / name for name in ("start.pgm", "goal.pgm"))
SIDE, PITCH = 72, 78


def rows_of(path):
    _, size, _, pixels = path.read_bytes().split(b"\n", 3)
    width = int(size.split()[0])
    return [pixels[at : at + width] for at in range(0, len(pixels), width)]


def test_a_noisy_start_ends_as_the_goal(tmp_path):
    printed = subprocess.check_output([PROGRAM, START, GOAL, tmp_path / "film.pgm"], text=True)
    steps = int(re.match(r"solved: (\d+) steps", printed)[1])
    top, left = steps // 8 * PITCH, steps % 8 * PITCH
    assert steps > 5
    assert [row[left : left + SIDE] for row in rows_of(tmp_path / "film.pgm")[top : top + SIDE]] == rows_of(
        GOAL
    )


def test_two_swapped_pieces_are_unsolvable(tmp_path):
    rows = rows_of(GOAL)
    rows[:24] = [row[24:48] + row[:24] + row[48:] for row in rows[:24]]
    (tmp_path / "odd.pgm").write_bytes(b"P5\n# swapped\n72 72\n255\n" + b"".join(rows))
    done = subprocess.run(
        [PROGRAM, "odd.pgm", GOAL, "film.pgm"], cwd=tmp_path, capture_output=True, check=False
    )
    assert (done.returncode, done.stdout) == (1, b"unsolvable: 0 steps, 181440 states expanded\n")
