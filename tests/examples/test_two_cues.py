"""The rerun of the paper's experiments, against an independent simulation of 20,000 trials."""

import re
import subprocess
from xml.etree import ElementTree

import pytest
from command_line import LERN

TABLE_ONE = [90, 10, 0, 0, 10, 90, 10, 80, 10]
THREE_CUES = [18, 18, 18, 31, 31, 31, 18, 18, 18, 46]


def test_the_papers_results_are_met_and_centring_beats_them(tmp_path):
    plot = tmp_path / "plot.svg"
    printed = subprocess.check_output([LERN.parent / "lern-two-cues", plot, "4000"], text=True)
    assert "ours   0.000000 T1 + 0.010000 T2 + 0.000000 T3" in printed
    *added, two_centred, three_centred = map(float, re.findall(r"-> T\d +\d+ +([\d.]+)", printed))
    assert added == pytest.approx(TABLE_ONE + THREE_CUES, abs=3)
    assert two_centred >= 99
    assert three_centred >= 90

    bars = ElementTree.parse(plot).findall("{*}rect[@x]")
    drawn = [float(bar.get("width")) / 4 for bar in bars[1::2]]
    assert drawn == pytest.approx([*added, two_centred, three_centred], abs=0.1)
