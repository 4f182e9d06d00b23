"""Made-up customers at any size, from Debian's word list and the IEEE's registers, and faulty copies."""

import random
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from bench import workloads
from bench.sheets import Columns, columns_of, numbered, rows_in

NAMES = ("name", "firm", "street", "city", "phone")
STREETS = ("Street", "Road", "Avenue", "Lane", "Drive", "Court", "Square", "Way")
PARTNERED = 0.7  # the share of the copies that are of a known customer


@cache
def pools() -> tuple[list[str], list[str]]:
    """Proper nouns, and firms."""
    listed = (line.strip() for line in workloads.read_lines(workloads.WORD_LIST, "wamerican-insane"))
    firms = {" ".join(each["Organization Name"].split()) for each in workloads.registered()}
    return [word for word in listed if word.istitle() and word.isalpha() and len(word) > 2], sorted(firms)


def unevenly(chance: random.Random, pool: Sequence[str], kinds: int, count: int) -> list[str]:
    """A few are common and most are rare, as with real names. Which ones depends on `kinds` alone."""
    weights = list(accumulate(1 / (rank + 20) for rank in range(kinds)))
    return chance.choices(random.Random(kinds).sample(pool, kinds), cum_weights=weights, k=count)


def customers(count: int, seed: str) -> Columns:
    chance, (nouns, firms) = random.Random(seed), pools()
    given, family, streets, cities = (
        unevenly(chance, nouns, kinds, count) for kinds in (2000, 30_000, 8000, 3000)
    )
    cells = (
        [f"{first} {last}" for first, last in zip(given, family, strict=True)],
        unevenly(chance, firms, 15_000, count),
        [f"{chance.randint(1, 300)} {street} {chance.choice(STREETS)}" for street in streets],
        cities,
        [f"0{chance.randint(10, 99)} {chance.randrange(10**7):07}" for _ in range(count)],
    )
    return numbered(dict(zip(NAMES, cells, strict=True)))


def mistyped(cell: str, chance: random.Random) -> str:
    return workloads.with_typo(cell, chance).strip() if len(cell) > 2 else cell


def faulty(row: Sequence[str], stranger: Sequence[str], chance: random.Random) -> list[str]:
    cells = list(row)
    for column in chance.choices(range(len(cells)), k=chance.randint(2, 6)):
        cell, words = cells[column], cells[column].split()
        faults = (mistyped(cell, chance), "", stranger[column], " ".join(words[::-1]), " ".join(words[:-1]))
        cells[column] = chance.choices(faults, (4, 2, 2, 1, 1))[0]
    return cells


def copies(known: Columns, seed: str) -> tuple[Columns, set[tuple[int, int]]]:
    """As many rows again, and the pairs of a copy and its original."""
    chance, rows = random.Random(seed), [row[1:] for row in rows_in(known)]
    strangers = [row[1:] for row in rows_in(customers(len(rows), f"strangers {seed}"))]
    order = chance.sample(range(len(rows)), len(rows))
    truth = {pair for pair in enumerate(order) if chance.random() < PARTNERED}
    made = (
        faulty(rows[row], stranger, chance) if (copy, row) in truth else stranger
        for copy, (row, stranger) in enumerate(zip(order, strangers, strict=True))
    )
    return numbered(columns_of(NAMES, made)), truth


def three_cues(known: Columns, count: int, seed: str) -> tuple[Columns, list[int]]:
    """A family name, a street without its number and a city, two of them mistyped; and the right rows."""
    chance = random.Random(seed)
    rows = chance.choices(range(len(known["id"])), k=count)
    queries = [
        [known["name"][row].split()[1], known["street"][row].split()[1], known["city"][row]] for row in rows
    ]
    for cues in queries:
        for place in chance.sample(range(len(cues)), 2):
            cues[place] = mistyped(cues[place], chance)
    return columns_of(("name", "street", "city"), queries), rows
