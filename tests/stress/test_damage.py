"""A damaged file gives an error or the undamaged answer, and `lern check` notices it."""

import collections
import random
from pathlib import Path

import pytest
from command_line import lern, write
from memories import FULL, KINDS, make_memory, succeed

FILES = 1112 if FULL else 20  # for each of three kinds and three harms


def flip_bits(image, chance):
    for _ in range(chance.choice([1, 1, 2, 20])):
        image[chance.randrange(len(image))] ^= 1 << chance.randrange(8)


def cut_an_end(image, chance):
    lost = chance.choice([1, 8, 4096, chance.randrange(1, len(image))])
    del image[chance.choice([slice(lost), slice(-lost, None), slice(-lost, None)])]


def swap_blocks(image, chance):
    size = chance.choice([64, 512, 4096])
    a, b = (slice(block * size, (block + 1) * size) for block in chance.sample(range(len(image) // size), 2))
    image[a], image[b] = image[b], image[a]


@pytest.mark.parametrize("harm", [flip_bits, cut_an_end, swap_blocks])
@pytest.mark.parametrize("kind", KINDS)
def test_damage_is_never_answered_from(kind, harm):
    make_memory(kind, 1000)
    whole, answer = Path("first.lern").read_bytes(), succeed("recall", "first.lern", "--each", "cues.txt")
    succeed("check", "first.lern")
    chance, seen = random.Random(kind), collections.Counter()
    while seen.total() < FILES:
        image = bytearray(whole)
        harm(image, chance)
        if image == whole:
            continue
        write("damaged.lern", image)
        lern("check", "damaged.lern").refused("damaged.lern")
        result = lern("recall", "damaged.lern", "--each", "cues.txt")
        if result.status == 0:
            assert result.out == answer
        else:
            assert result.status == 2
            assert "damaged.lern" in result.err
            assert answer.startswith(result.out)
        seen["refused" if result.status else "answered"] += 1
    print(kind, harm.__name__, dict(seen))


def test_check_names_every_damaged_file():
    make_memory("cues", 100)
    write("cut.lern", Path("first.lern").read_bytes()[:-1])
    result = lern("check", "cut.lern", "first.lern", "absent.lern", "first.csv")
    result.refused(
        "'cut.lern' is damaged", "cannot open 'absent.lern'", "'first.csv' is not a Lernmatrix file"
    )
    assert "first.lern" not in result.err
