"""A damaged file gives an error or the undamaged answer, no change hides it, and `lern check` notices it."""

import collections
import itertools
import random
from pathlib import Path

import pytest
from command_line import lern, write
from memories import CHANGES, FULL, make_memory, succeed
from ranks import lern_mpi

# Each form's kind, its patterns' units, and its shards.
FORMS = {
    "table": ("table", 0, 0),
    "cues": ("cues", 0, 0),
    "bitmaps": ("patterns", 2048, 0),
    "lists": ("patterns", 20000, 0),
    "table in shards": ("table", 0, 3),
    "bitmaps in shards": ("patterns", 2048, 3),
    "lists in shards": ("patterns", 20000, 3),
}
FILES = 1430 if FULL else 18  # of each form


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


def read_files():
    return {file: file.read_bytes() for file in [Path("damaged.lern"), *Path().glob("damaged.lern.shards/*")]}


def write_files(files):
    for file, image in files.items():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(image)


def damaged_copies(whole, chance):
    for harm in itertools.cycle([flip_bits, cut_an_end, swap_blocks]):
        file = chance.choice(sorted(whole))
        image = bytearray(whole[file])
        while image == whole[file]:
            harm(image, chance)
        yield {**whole, file: image}


@pytest.mark.parametrize("form", FORMS)
def test_damage_is_never_answered_from_or_saved_as_sound(form):
    kind, units, shards = FORMS[form]
    memory = make_memory(kind, 1000, units)
    learn = memory.learn(memory.first, "damaged.lern")
    assert (lern_mpi(shards, *learn) if shards else lern(*learn)).status == 0
    whole, answer = read_files(), succeed("recall", "first.lern", "--each", "cues.txt")
    assert len(whole) == 1 + shards
    succeed("check", "damaged.lern")
    changed = {}
    for name in [name for of, name in CHANGES if of == kind and name != "learn"]:
        write_files(whole)
        succeed(*memory.change(name, "damaged.lern"))
        changed[name] = read_files()

    chance, seen = random.Random(form), collections.Counter()
    for files in itertools.islice(damaged_copies(whole, chance), FILES):
        write_files(files)
        lern("check", "damaged.lern").refused("damaged.lern")
        result = lern("recall", "damaged.lern", "--each", "cues.txt")
        if result.status == 0:
            assert result.out == answer
        else:
            assert result.status == 2
            assert "damaged.lern" in result.err
            assert answer.startswith(result.out)
        seen["refused" if result.status else "answered"] += 1

        name = chance.choice(list(changed))
        result = lern(*memory.change(name, "damaged.lern"))
        assert (result.status, read_files()) in [(0, changed[name]), (2, files)], result.err
        seen["change refused" if result.status else "changed"] += 1
    print(form, dict(seen))


def test_check_names_every_damaged_file():
    make_memory("cues", 100)
    write("cut.lern", Path("first.lern").read_bytes()[:-1])
    result = lern("check", "cut.lern", "first.lern", "absent.lern", "first.csv")
    result.refused(
        "'cut.lern' is damaged", "cannot open 'absent.lern'", "'first.csv' is not a Lernmatrix file"
    )
    assert "first.lern" not in result.err
