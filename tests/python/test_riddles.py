"""The riddle example, with a stand-in for the model, which is optional."""

import numpy as np
import riddles
from rhyme_table import Entry

SIMILARITY = {"a mythical being": 1, "mythical": 0.9, "dragon": 0.8, "ghost": 0.4, "coast": 0.1}


def test_only_both_cues_together_find_the_ghost():
    rhymes = {"coast": "ost oast", "dragon": "on", "ghost": "ost oast", "mythical": "al", "toast": "oast"}
    entries = [Entry(word, "", rhyme) for word, rhyme in rhymes.items()]
    riddler = riddles.Riddler(entries, lambda texts: np.array([[SIMILARITY.get(text, 0)] for text in texts]))
    wiles, *ours = riddles.read_riddles()
    guesses = riddler.guesses(wiles.meaning, wiles.ending)
    assert list(guesses.values()) == ["dragon", "coast", "ghost", "dragon", wiles.answer]
    assert len(ours) == 20
