"""Random small ADL tasks, and what they mean, worked out the plain way.

A formula is a tuple, written as in PDDL. A quantifier is (kind, variable, type, body).
"""

import heapq
import itertools
from dataclasses import dataclass

OBJECTS = {"k": "a", "o1": "a", "o2": "a", "o3": "b"}  # k is a constant, and b is a kind of c
TYPES = {"a": ["k", "o1", "o2"], "b": ["o3"], "c": ["o3"], "(either a b)": list(OBJECTS), "none": []}
CHANGING = {"p": 1, "q": 1, "r": 0, "s": 0}
PREDICATES = {**CHANGING, "fixed": 1, "link": 2}


def written(formula):
    if isinstance(formula, str):
        return formula
    if formula[0] in ("forall", "exists"):
        return f"({formula[0]} ({formula[1]} - {formula[2]}) {written(formula[3])})"
    return f"({' '.join(map(written, formula))})"


def bound(formula, binding):
    return tuple(binding.get(word, word) for word in formula)


def instances(formula, binding):
    if formula[0] in ("forall", "exists"):
        return [(formula[3], {**binding, formula[1]: name}) for name in TYPES[formula[2]]]
    return [(part, binding) for part in formula[1:]]


def holds(formula, state, binding):
    kind = formula[0]
    if kind in PREDICATES:
        return bound(formula, binding) in state
    if kind == "=":
        return len(set(bound(formula[1:], binding))) == 1
    values = [holds(part, state, inner) for part, inner in instances(formula, binding)]
    if kind in ("not", "imply"):
        values[0] = not values[0]
    return all(values) if kind in ("and", "forall") else any(values)


def changes(effect, state, binding):
    if effect[0] in PREDICATES:
        yield True, bound(effect, binding)
    elif effect[0] == "not":
        yield False, bound(effect[1], binding)
    elif effect[0] != "when":
        for part, inner in instances(effect, binding):
            yield from changes(part, state, inner)
    elif holds(effect[1], state, binding):
        yield from changes(effect[2], state, binding)


@dataclass
class Action:
    parameters: dict
    precondition: tuple
    effect: tuple
    cost: float | None  # None for the toll of the first parameter


class Task:
    def __init__(self, chance):
        self.chance = chance
        self.actions = {f"act{number}": self.random_action() for number in range(chance.randint(3, 6))}
        atoms = [
            (name, *row)
            for name, size in PREDICATES.items()
            for row in itertools.product(OBJECTS, repeat=size)
        ]
        # In half of the tasks o1 and o2 start alike, so that they are interchangeable.
        alike = {"o2": "o1"} if chance.random() < 0.5 else {}
        drawn = {atom for atom in atoms if chance.random() < 0.35}
        self.start = frozenset(atom for atom in atoms if bound(atom, alike) in drawn)
        tolls = {name: chance.choice([0, 1, 2.5, 700, None]) for name in OBJECTS}
        self.tolls = {name: tolls[alike.get(name, name)] for name in OBJECTS}
        self.goal = self.random_goal()

    def random_atom(self, terms, predicates):
        name = self.chance.choice(list(predicates))
        return (name, *self.chance.choices(terms, k=predicates[name]))

    def quantified(self, kind, terms, make, depth):
        variable = self.chance.choice(["?x", "?z"])  # ?x may hide a parameter
        return kind, variable, self.chance.choice(list(TYPES)), make([*terms, variable, variable], depth - 1)

    def random_condition(self, terms, depth):
        kind = (
            self.chance.choice(["and", "or", "not", "imply", "forall", "exists", *[None] * 4])
            if depth
            else None
        )
        if kind is None:
            return self.random_atom(terms, {**PREDICATES, "=": 2})
        if kind in ("forall", "exists"):
            return self.quantified(kind, terms, self.random_condition, depth)
        count = {"not": 1, "imply": 2}.get(kind, self.chance.randint(0, 3))
        return (kind, *(self.random_condition(terms, depth - 1) for _ in range(count)))

    def random_effect(self, terms, depth):
        kind = self.chance.choice(["when", "forall", None, None]) if depth else None
        if kind == "when":
            return kind, self.random_condition(terms, 2), self.random_effect(terms, depth - 1)
        if kind == "forall":
            return self.quantified(kind, terms, self.random_effect, depth)
        atom = self.random_atom(terms, CHANGING)
        return atom if self.chance.random() < 0.55 else ("not", atom)

    def random_action(self):
        chance = self.chance
        parameters = {
            name: chance.choice(["a", "a", "c", "(either a b)"])
            for name in ["?x", "?y"][: chance.randint(0, 2)]
        }
        terms = ["k", *parameters, *parameters]
        return Action(
            parameters,
            ("and", *(self.random_condition(terms, 2) for _ in range(chance.randint(0, 2)))),
            ("and", *(self.random_effect(terms, 2) for _ in range(chance.randint(1, 4)))),
            chance.choice([0, 1, 3, None if parameters else 2]),
        )

    def random_goal(self):
        """Mostly what a random walk has changed, so that plans are neither rare nor short."""
        state = self.start
        for _ in range(12):
            state = self.chance.choice([after for _, after in self.moves(state).values()] or [state])
        parts = [atom if atom in state else ("not", atom) for atom in sorted(state ^ self.start)]
        if not parts or self.chance.random() < 0.4:
            parts += [self.random_condition(list(OBJECTS), 2), self.random_atom(list(OBJECTS), CHANGING)]
        return ("and", *parts)

    def moves(self, state):
        """The cost and result of each step that can be taken."""
        found = {}
        for name, action in self.actions.items():
            for objects in itertools.product(*(TYPES[kind] for kind in action.parameters.values())):
                binding = dict(zip(action.parameters, objects, strict=True))
                cost = self.tolls[objects[0]] if action.cost is None else action.cost
                if cost is not None and holds(action.precondition, state, binding):
                    made = list(changes(action.effect, state, binding))
                    after = state - {atom for _, atom in made} | {atom for adds, atom in made if adds}
                    found[written((name, *objects))] = cost, after
        return found

    def least(self, *, by_steps):
        """The least cost or length of a plan, or None."""
        order = itertools.count()
        queue, seen = [(0, next(order), self.start)], set()
        while queue:
            total, _, state = heapq.heappop(queue)
            if holds(self.goal, state, {}):
                return total
            if state not in seen:
                seen.add(state)
                for cost, after in self.moves(state).values():
                    heapq.heappush(queue, (total + (1 if by_steps else cost), next(order), after))
        return None

    def replay(self, steps):
        """The steps that could be taken, their cost, and whether the plan is valid."""
        state, total = self.start, 0
        for taken, step in enumerate(steps):
            if step not in (moves := self.moves(state)):
                return taken, total, False
            cost, state = moves[step]
            total += cost
        return len(steps), total, holds(self.goal, state, {})

    def domain(self):
        text = (
            "(define (domain d) (:requirements :adl :action-costs) (:types b - c a none) (:constants k - a)\n"
        )
        declared = (written((name, *["?v"] * size)) for name, size in PREDICATES.items())
        text += f"(:predicates {' '.join(declared)}) (:functions (total-cost) (toll ?v) - number)\n"
        for name, action in self.actions.items():
            cost = ("increase", "(total-cost)", "(toll ?x)" if action.cost is None else str(action.cost))
            text += f"(:action {name} :parameters ({' '.join(map(' - '.join, action.parameters.items()))})\n"
            text += f" :precondition {written(action.precondition)}\n"
            text += f" :effect {written((*action.effect, cost))})\n"
        return text + ")"

    def problem(self):
        tolls = (f"(= (toll {name}) {toll})" for name, toll in self.tolls.items() if toll is not None)
        return (
            "(define (problem t) (:domain d) (:objects o1 o2 - a o3 - b)\n"
            f"(:init {' '.join([*map(written, sorted(self.start)), *tolls])})\n"
            f"(:goal {written(self.goal)}) (:metric minimize (total-cost)))"
        )
