"""The pattern memory's examples: their figures and their pictures."""

import csv
import re
import subprocess
from xml.etree import ElementTree

import pytest
from command_line import LERN


def run(name, *arguments):
    command = [LERN.parent / f"lern-{name}", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def percent(text):
    return float(re.search(r"([\d.]+)%", text)[1])


def test_hidden_masks_come_back(tmp_path):
    assert percent(run("complete-images", 2000, tmp_path / "out.png")) >= 99.5
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_scenes_come_back(tmp_path):
    assert percent(run("recall-scene", 10000, tmp_path / "out.svg")) >= 99
    panels = ElementTree.parse(tmp_path / "out.svg").findall("{*}g")
    assert [len(panel) - 1 for panel in panels] == [3, 10, 10] * 3


def test_the_plot_has_every_rule_and_the_forecasts(tmp_path):
    last = list(csv.DictReader(run("plot-noise", 300, tmp_path / "out.svg").splitlines()[:-1]))[-1]
    assert float(last["max, pairs"]) == pytest.approx(float(last["forecast"]), rel=0.1)
    assert len(ElementTree.parse(tmp_path / "out.svg").findall("{*}polyline")) == 9
