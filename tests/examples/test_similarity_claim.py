from collections import Counter
from statistics import correlation
from xml.etree import ElementTree

import pytest
import random_worlds
import similarity_claim
from command_line import LERN


def test_correlation_weighs_each_state_and_leaves_out_the_goal():
    states = Counter({(0, 1.0): 1, (1, 0.9): 2, (2, 0.5): 1, (4, 0.6): 3})
    expected = correlation([1, 1, 2, 4, 4, 4], [0.9, 0.9, 0.5, 0.6, 0.6, 0.6])
    assert similarity_claim.correlation(states) == pytest.approx(expected)
    assert similarity_claim.correlation(Counter({(0, 1.0): 1, (1, 0.5): 2, (2, 0.5): 1})) is None


def test_in_an_open_room_similarity_is_distance(monkeypatch):
    room = {"Room": lambda _: "start:\nR..\n...\ngoal:\n...\n..R\n" + random_worlds.rules_of("maze")}
    monkeypatch.setattr(similarity_claim, "WORLDS", room)
    near, exact = similarity_claim.measure(LERN, 2)
    assert (near.correlation, near.efforts["climb"].solved) == (pytest.approx(-1), 2)
    assert (exact.correlation, exact.efforts["climb"].solved) == (None, 0)
    assert "| Room | near | -1.00 |" in list(similarity_claim.table([near], 2))[2]
    drawing = ElementTree.fromstring("".join(similarity_claim.plot([near], 2)))
    assert len(drawing.findall(".//{*}circle")) == 4
