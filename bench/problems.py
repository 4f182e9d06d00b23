"""Random PDDL problems: for a ferry of one car, and for a robot that takes parcels through locked doors."""

import random

FERRY = """\
(define (domain ferry)
  (:requirements :strips :typing :action-costs)
  (:types car bank)
  (:predicates (at ?c - car ?b - bank) (aboard ?c - car) (moored ?b - bank) (empty))
  (:functions (distance ?a ?b - bank) (total-cost))
  (:action board :parameters (?c - car ?b - bank)
    :precondition (and (at ?c ?b) (moored ?b) (empty))
    :effect (and (aboard ?c) (not (at ?c ?b)) (not (empty)) (increase (total-cost) 1)))
  (:action land :parameters (?c - car ?b - bank)
    :precondition (and (aboard ?c) (moored ?b))
    :effect (and (not (aboard ?c)) (at ?c ?b) (empty) (increase (total-cost) 1)))
  (:action sail :parameters (?a ?b - bank)
    :precondition (moored ?a)
    :effect (and (not (moored ?a)) (moored ?b) (increase (total-cost) (distance ?a ?b)))))
"""
DOORS = """\
(define (domain doors)
  (:requirements :strips :typing)
  (:types room thing)
  (:predicates (robot ?r - room) (next ?a ?b - room) (open ?r - room) (opens ?t - thing ?r - room)
               (at ?t - thing ?r - room) (holds ?t - thing) (free))
  (:action go :parameters (?a ?b - room)
    :precondition (and (robot ?a) (next ?a ?b) (open ?b)) :effect (and (not (robot ?a)) (robot ?b)))
  (:action unlock :parameters (?t - thing ?a ?b - room)
    :precondition (and (robot ?a) (next ?a ?b) (holds ?t) (opens ?t ?b)) :effect (open ?b))
  (:action take :parameters (?t - thing ?r - room)
    :precondition (and (robot ?r) (at ?t ?r) (free)) :effect (and (not (at ?t ?r)) (not (free)) (holds ?t)))
  (:action drop :parameters (?t - thing ?r - room)
    :precondition (and (robot ?r) (holds ?t)) :effect (and (not (holds ?t)) (free) (at ?t ?r))))
"""


def problem(
    domain: str, objects: dict[str, list[str]], facts: list[str], goals: list[str], more: str = ""
) -> str:
    typed = " ".join(f"{' '.join(names)} - {kind}" for kind, names in objects.items())
    sections = f"(:objects {typed})\n(:init {' '.join(facts)})\n(:goal (and {' '.join(goals)}))"
    return f"(define (problem random) (:domain {domain})\n{sections}{more})\n"


def ferry(chance: random.Random, size: int) -> tuple[str, str]:
    cars, banks = [f"car{n}" for n in range(4 * size)], [f"bank{n}" for n in range(size)]
    starts, goals = ([f"(at {car} {chance.choice(banks)})" for car in cars] for _ in range(2))
    distances = [f"(= (distance {a} {b}) {chance.randint(1, 9)})" for a in banks for b in banks]
    facts = ["(moored bank0)", "(empty)", "(= (total-cost) 0)", *starts, *distances]
    return FERRY, problem(
        "ferry", {"car": cars, "bank": banks}, facts, goals, "(:metric minimize (total-cost))"
    )


def doors(chance: random.Random, size: int) -> tuple[str, str]:
    """A square of rooms, whose first row is open and holds the keys to the others that are locked."""
    rooms = [f"room{n}" for n in range(size * size)]
    keys, parcels = ([f"{kind}{n}" for n in range(size)] for kind in ("key", "parcel"))
    locked = chance.sample(rooms[size:], size)
    walls = [(n, n + 1) for n in range(len(rooms)) if (n + 1) % size] + [
        (n, n + size) for n in range(len(rooms) - size)
    ]
    starts, goals = ([f"(at {parcel} {chance.choice(rooms)})" for parcel in parcels] for _ in range(2))
    facts = ["(robot room0)", "(free)", *starts, *(f"(open {room})" for room in rooms if room not in locked)]
    facts += [f"(next {rooms[a]} {rooms[b]}) (next {rooms[b]} {rooms[a]})" for a, b in walls]
    for key, room in zip(keys, locked, strict=True):
        facts += [f"(opens {key} {room})", f"(at {key} {chance.choice(rooms[:size])})"]
    return DOORS, problem("doors", {"room": rooms, "thing": keys + parcels}, facts, goals)
