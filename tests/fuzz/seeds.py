"""A first few inputs for each fuzz target."""

import struct
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEPARATOR = b"\xfe|#|"
PAGE = 4096

WORDS = "receive\nrecipe\nZoë\ntwo words\n東京\n"
PEOPLE = 'id,name,city\n1,"Smith, Jon",Oslo\r\n2,Zoë,\n3,John Smith,Oslo\n'
COUNTS = "word\tcount\nreceive\t2\nrecipe\t9e3\n"
PATTERNS = "# units 16\n0 1 3\n2 3 9\n"
PAIRS = "0 1 3 -> 1 2\n2, 3 -> 0 7\n"
LINKS = "cue,target,strength\ncottage,house,0.8\ncottage,chéese,0.1\nswiss,alps,0.7\nswiss,chéese,0.2\n"
LAMPS = """(define (domain d) (:types lamp - thing thing) (:constants main - lamp)
(:predicates (on ?x - (either lamp thing)) (done))
(:action flip :parameters (?x - lamp) :precondition (or (done) (exists (?y) (imply (on ?y) (= ?x ?y))))
 :effect (and (when (on ?x) (not (on ?x))) (when (not (on ?x)) (on ?x)))))"""
DARK_ROOM = "(define (problem p) (:domain d) (:objects a b - lamp) (:init) (:goal (forall (?x) (on ?x))))"

# The two files for each command line in fuzz_text.c.
TEXTS = [
    (WORDS, "recieve\nzoe\tword\n"),
    (PEOPLE, "name,city\njon,oslo\n"),
    (COUNTS, "word\nrecieve\n"),
    ('{"id": 1, "name": "Smith", "tags": ["a", null], "at": {"x": 1.5}}\n{"id": "b"}\n', ""),
    (PEOPLE.encode("utf-16"), ""),
    (PEOPLE, "\ufeffsep=;\nName;born\nJon Smyth;1970-01-02\n"),
    (PEOPLE, ""),
    (PAIRS, "0 1\n"),
    (PATTERNS, "0 1 3\n"),
    (LINKS, "cottage\tswiss\n"),
    (LINKS, "target,strength\nalps,0.5\n"),
]

# Each is a source's name, its text, and options for learning it.
STORED = {
    "table": [
        ("a.txt", WORDS, ""),
        ("a.txt", "".join(f"{number:06b}\n" for number in range(40)), ""),
        ("a.txt", "receive\n", ""),
        ("a.csv", "id,name,city\n1,Jon,Oslo\n2,Zoë,\n", "--id id"),
        ("a.tsv", COUNTS, "--prior count"),
    ],
    "patterns": [
        ("a.txt", PATTERNS, ""),
        ("a.txt", PAIRS, ""),
        ("a.txt", PAIRS, "--units 8 --outputs 9000000"),
    ],
    "cues": [("a.csv", LINKS, ""), ("a.csv", LINKS, "--counts --both-ways")],
}


def joined(*pieces):
    return b"".join((piece.encode() if isinstance(piece, str) else piece) + SEPARATOR for piece in pieces)


def sections(image):
    (count,) = struct.unpack_from("<Q", image, 16)
    start = PAGE
    for size in struct.unpack_from(f"<{count}Q", image, 64):
        yield image[start : start + size]
        start += -(-size // 64) * 64


def learnt(lern, kind, folder):
    for name, text, options in STORED[kind]:
        (folder / name).write_text(text)
        command = [lern, "learn", name, "--as", kind, "-o", "seed.lern", *options.split()]
        subprocess.run(command, cwd=folder, check=True)
        yield (folder / "seed.lern").read_bytes()


def solved(lern, *files):
    plan = subprocess.run([lern, "solve", *files], capture_output=True, check=True).stdout
    return joined(*(file.read_bytes() for file in files), plan)


def seeds(target, lern, folder):
    if target == "scene":
        return [solved(lern, scene) for scene in sorted(ROOT.glob("examples/worlds/*.scene"))]
    if target == "pddl":
        ferry = solved(lern, ROOT / "examples/pddl/domain.pddl", ROOT / "examples/pddl/problem.pddl")
        return [ferry, joined(LAMPS, DARK_ROOM, "(flip a)\n")]
    if target == "text":
        return [bytes([line]) + joined(*files)[: -len(SEPARATOR)] for line, files in enumerate(TEXTS)]
    if target == "container":
        return [image[:192] + b"\1" for kind in STORED for image in learnt(lern, kind, folder)]
    made = [joined(*sections(image)) for image in learnt(lern, target, folder)]
    if target == "patterns":
        # Learning would keep so small a memory as bitmaps, but a reader takes lists too.
        header = struct.pack("<8Q", 4, 4, 1, 0, 2, 2, 4, 4)
        made.append(joined(header, struct.pack("<5Q", 0, 2, 4, 4, 4), struct.pack("<4I", 0, 1, 0, 1)))
    return made
