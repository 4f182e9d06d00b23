"""Running `lern` as a user does: with pipes, from a shell, or on a terminal."""

import contextlib
import csv
import fcntl
import io
import os
import pty
import random
import struct
import subprocess
import termios
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LERN = Path(os.environ.get("LERN", ROOT / "build" / "lern")).resolve()
TIMEOUT = 120


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    def column(self, name):
        return [row[name] for row in self.rows]

    def refused(self, *phrases):
        """Asserts a clean failure whose message has all the phrases."""
        assert (self.status, self.out) == (2, ""), self.err
        for phrase in phrases:
            assert phrase in self.err


def _run(command, stdin=b"", **options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(command, input=data, capture_output=True, timeout=TIMEOUT, check=False, **options)
    result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
    # A sanitizer's exit status is the same as that for finding nothing.
    assert "Sanitizer" not in result.err
    assert "runtime error" not in result.err
    return result


def lern(*arguments, stdin=b""):
    return _run([LERN, *arguments], stdin)


def shell(script):
    path = f"{LERN.parent}{os.pathsep}{os.environ['PATH']}"
    return _run(["bash", "-o", "pipefail", "-c", script], env={**os.environ, "PATH": path})


def start(*arguments, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([LERN, *arguments], **{**pipes, **options})


def on_terminal(*arguments, width=100, typist=None):
    """What the screen receives. `typist` is given the process, to feed its standard input."""
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 24, width, 0, 0))
    shown = b""
    with start(*arguments, stdout=device, stderr=device) as process:
        os.close(device)
        if typist:
            typist(process)
        process.stdin.close()
        with contextlib.suppress(OSError):  # how Linux reports that the other side has closed
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def random_words(count):
    chance = random.Random(count)
    return ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=9)) for _ in range(count)]
