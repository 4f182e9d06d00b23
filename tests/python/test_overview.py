"""The README's picture, drawn from small inputs."""

from xml.etree import ElementTree

import numpy as np
import overview
from rhyme_table import Entry


def drawn(panel):
    return ElementTree.fromstring("".join(overview.picture(panel)))


def test_only_both_cues_give_the_ghost():
    entries = [
        Entry("spook", "haunting", "ook"),
        Entry("toast", "bread", "oast"),
        Entry("ghost", "a haunting spirit", "ost oast"),
    ]
    _, _, _, meaning, _, rhyme, _, both = (
        t.text for t in drawn(overview.riddle_panel(entries)).iterfind(".//{*}text")
    )
    assert (meaning[:5], rhyme[:5], both) == ("spook", "toast", "ghost")


def test_the_recalled_images_are_the_stored_ones():
    images = np.random.default_rng(1).integers(0, 256, (overview.IMAGES_SHOWN, 8, 8), np.uint8)

    def shapes(group):
        return [path.get("d") for path in group]

    cues_and_recalls = drawn(overview.image_panel(images)).findall("{*}g/{*}g")
    for pixels, cue, recalled in zip(images, cues_and_recalls[::2], cues_and_recalls[1::2], strict=True):
        whole = ElementTree.fromstring(overview.image(0, 0, pixels, np.ones((8, 8), bool)))
        assert shapes(recalled) == shapes(whole)
        assert shapes(cue)[0] == "".join(f"M0 {y}h8v1h-8z" for y in range(4, 8))  # what is hidden


def test_the_route_goes_round_the_wall():
    scene = "start:\nR#.\n...\n\ngoal:\n.#R\n...\n\nrule step turning:\nR. -> .R\n"
    assert drawn(overview.maze_panel(scene)).find(".//{*}path[@fill='none']").get("d") == "M0 0v1h1h1v-1"
