"""What a case is: some files, one run of `karst`, and what must come of it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
MILLION = 10**6
MIB = 1 << 20
GIB = 1 << 30


@dataclass(frozen=True)
class Sparse:
    """A file that is filled out with zeros, which take no room on disk."""

    size: int
    head: bytes = b""


# A path is a file to copy.
Files = Mapping[str, str | bytes | Path | Sparse]


@dataclass(frozen=True)
class Case:
    # The start of the row's first cell, and of any others in its section that this run tries.
    row: str | tuple[str, ...]
    name: str
    # Large ones are made only when the case is run.
    files: Files | Callable[[], Files]
    # The arguments of `karst`, which runs in the files' folder.
    command: str
    status: int = 0
    # A regular expression that the output must hold.
    says: str = ""
    # Given the folder and the output, it tells whether all is as it should be.
    check: Callable[[Path, str], bool] | None = None
    # It may run `karst` itself, to make a file that the case then spoils.
    prepare: Callable[[Path], None] | None = None

    @property
    def rows(self) -> tuple[str, ...]:
        return (self.row,) if isinstance(self.row, str) else self.row


Cases = Iterator[Case]


def past(row: str, what: str, files: Files | Callable[[], Files], command: str, says: str) -> Case:
    return Case(row, f"{what}, past the limit", files, command, 1, says)


def edge(
    row: str, what: str, limit: int, build: Callable[[int], Files], command: str, says: str = ""
) -> tuple[Case, Case]:
    """At the limit it works, and with one more it is refused. By default the refusal must give the number."""
    return (
        Case(row, f"{what}, at the limit", partial(build, limit), command),
        past(row, what, partial(build, limit + 1), command, says or rf"\b{limit}\b"),
    )


def warning_edge(row: str, what: str, limit: int, build: Callable[[int], Files], command: str) -> Cases:
    """The same, for a part of a file that is left out with a warning."""
    at, over = edge(row, what, limit, build, command)
    yield replace(at, check=lambda _, output: not re.search("warning.*(limit|damaged|cannot)", output))
    yield replace(over, status=0, says=f"warning.*{over.says}")


def option(row: str, files: Files, command: str, good: list[str], bad: list[str], says: str = "") -> Cases:
    """Each value goes in place of `{}`."""
    for values, status in ((good, 0), (bad, 2)):
        for own in (command.format(value) for value in values):
            yield Case(row, own, files, own, status, says if status else "")


def padded(text: str, size: int) -> str:
    return text + " " * (size - len(text.encode()))
