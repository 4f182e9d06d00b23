"""Someone who works through a page from its top, in a copy of the checkout, with a home of their own."""

import doctest
import os
import re
import shutil
import subprocess
import sys

from command_line import LERN, ROOT, TIMEOUT
from ranks import ENVIRONMENT

# Each command has its own shell, and leaves its folder and variables for the next.
SHELL = """source ~/.shell
trap '{ export -p; printf "cd %q" "$PWD"; } > ~/.shell' EXIT
"""


class Reader:
    """Each method takes a block's text, and gives it back with the output that there really is."""

    def __init__(self, folder):
        self.checkout, self._home = folder / "lernmatrix", folder / "home"
        self._home.mkdir()
        (self._home / ".shell").touch()
        tracked = shutil.ignore_patterns("build", "*.lern*", "__pycache__")
        shutil.copytree(ROOT / "examples", self.checkout / "examples", ignore=tracked)
        for name in ["build", "include"]:
            (self.checkout / name).symlink_to(ROOT / name)
        (self.checkout / "Makefile").write_text(
            f'%::\n\t@$(MAKE) --no-print-directory -C "{ROOT}" $@\nMakefile: ;\n'
        )
        self._environment = {
            **ENVIRONMENT,
            "HOME": str(self._home),
            "PATH": f"{LERN.parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(LERN.parent / "python"),
            "PYTHONUTF8": "1",
            "MAKEFLAGS": "",
        }
        self._variables = {}

    def _run(self, *command, text=""):
        return subprocess.run(
            command,
            input=text,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.checkout,
            env=self._environment,
            encoding="utf-8",
            timeout=TIMEOUT,
            check=False,
        )

    def _shell(self, command, text=""):
        return self._run("bash", "-o", "pipefail", "-c", SHELL + command, text=text)

    def save(self, name, text):
        assert self._shell(f"cat > '{name}'", text).returncode == 0

    def console(self, text):
        """Commands follow `$ `. An output of `...` stands for any, from a command that succeeds."""
        before, *examples = re.split(r"(?m)^\$ ", text)
        assert not before, "a console block starts with a command"
        seen = ""
        for example in examples:
            command, shown = example.split("\n", 1)
            done = self._shell(command)
            is_elided = shown == "...\n"
            shows_a_refusal = done.returncode <= 3 and re.match("lern: |invalid: ", shown)
            assert done.returncode == 0 or shows_a_refusal, f"{command}\n{done.stdout}"
            seen += f"$ {command}\n{shown if is_elided else done.stdout}"
        return seen

    def python(self, text):
        """A script, in which the comment after each `print` is what that prints."""
        done = self._run(sys.executable, "-", text=text)
        assert done.returncode == 0, done.stdout
        comments, printed = re.compile(r"(?m)(^print\(.*\)  # ).*"), done.stdout.splitlines()
        assert len(comments.findall(text)) == len(printed), done.stdout
        return comments.sub(lambda found: found[1] + printed.pop(0), text)

    def pycon(self, text):
        """A dialogue that goes on from the page's earlier ones. Doctest runs it in this process."""
        dialogue = doctest.DocTestParser().get_doctest(text, self._variables, "the page", None, 0)
        report = []
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
        result = runner.run(dialogue, out=report.append, clear_globs=False)
        assert result.failed == 0 < result.attempted, "".join(report)
        self._variables = dialogue.globs
        return text
