"""What tables, pattern memories and cue memories have in common."""

import os
from typing import Any, ClassVar, Self

from lernmatrix import _core
from lernmatrix._calls import QUIETLY, Progress, Running

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

os.register_at_fork(
    before=_core.before_fork,
    after_in_parent=_core.after_fork_in_parent,
    after_in_child=_core.after_fork_in_child,
)


class Stored:
    _kind: ClassVar[int]
    _handle: _core.Handle

    def save(self, path: Path, *, progress: Progress = None) -> None:
        """Writes a file for `lernmatrix.open` and the `lern` command. It is replaced whole or not at all."""
        with Running("saving", None, progress) as run:
            _core.save(self._handle, os.fsencode(path), run)

    def merge(self, other: Self, *, threads: int | None = None, progress: Progress = None) -> None:
        """Adds all that `other` has learnt. It must be of the same kind, with the same columns or sizes."""
        if not isinstance(other, Stored) or other._kind != self._kind:
            raise TypeError(f"a {type(self).__name__} cannot merge with a {type(other).__name__}")
        with Running("merging", threads, progress) as run:
            _core.merge(self._handle, other._handle, run)

    def close(self) -> None:
        """Frees the memory now, once other threads' calls have ended. Results stay valid."""
        _core.close_handle(self._handle)

    @property
    def closed(self) -> bool:
        return _core.is_closed(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_handle": _core.pack(self._handle, QUIETLY)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _handle=_core.unpack(self._kind, state["_handle"]))


def open(path: Path) -> Any:
    """Maps a saved Table, Memory or CueMemory, at once whatever its size. Changes reach it only by `save`."""
    import lernmatrix

    kind, handle = _core.open_file(os.fsencode(path))
    name = {_core.TABLE: "Table", _core.PATTERNS: "Memory", _core.CUES: "CueMemory"}[kind]
    memory = object.__new__(getattr(lernmatrix, name))
    memory._handle = handle
    return memory


def check(path: Path, *, threads: int | None = None, progress: Progress = None) -> None:
    """Verifies all of a saved file, or raises BadFileError. `open` verifies only the parts that get read."""
    with Running("checking", threads, progress) as run:
        _core.check_file(os.fsencode(path), run)
