import pytest
from command_line import ROOT, write

SAMPLES = {
    "words.txt": "receive\nrecipe\nrelieve\nweird\nwield\nghost\n",
    "typos.txt": "recieve\nwierd\n",
    "counts.tsv": "word\tcount\ncart\t2\ncard\t9000\n",
    "links.csv": (
        "cue,target,strength\n"
        "cottage,house,0.8\ncottage,cheese,0.1\n"
        "swiss,alps,0.7\nswiss,cheese,0.2\n"
        "cake,birthday,0.9\ncake,cheese,0.05\n"
        "cheese,mouse,0.5\n"
    ),
    "people.csv": (
        "number,name,job,city\n"
        "007,John Smith,pilot,Berlin\n"
        "012,Priya Rao,nurse,Oslo\n"
        "031,Zoë Müller,nurse,Rome\n"
        "044,Jon Smyth,baker,Lagos\n"
    ),
    "visitors.csv": (
        "badge,Name,Job,City\n"
        'V1,"Muller, Zoe",nurse,Rome\n'
        "V2,Tariq Haddad,judge,Quito\n"
        "V3,John Smiht,pilot,Berlin\n"
    ),
    "contacts.csv": (
        "name,street,city\n"
        "Priya Rao,14 Storgata,Oslo\n"
        "Tariq Haddad,220 Calle Larga,Quito\n"
        "Pria Rao,Storgata 14,Oslo\n"
        "Mei Tanaka,3 Sakura Dori,Nagoya\n"
    ),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds the files that the help and the docs name."""
    monkeypatch.chdir(tmp_path)
    for name, content in SAMPLES.items():
        write(name, content)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return tmp_path
