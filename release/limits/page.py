"""Holds the cases to `docs/limits.md`, so that no row is added without being tried."""

import re

from limits import untried
from limits.case import ROOT, Case


def rows() -> dict[str, list[str]]:
    """The first cell of each row, by section, without its code marks and links."""
    found: dict[str, list[str]] = {}
    section: list[str] = []
    for line in (ROOT / "docs" / "limits.md").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            section = found.setdefault(line[3:], [])
        elif line.startswith("| ") and not line.startswith(("| What | Limit", "| ---")):
            section.append(re.sub(r"\[(.*?)\]\(.*?\)", r"\1", line.split("|")[1]).replace("`", "").strip())
    return found


def faults(rows: dict[str, list[str]], cases: list[tuple[str, Case]]) -> list[str]:
    found: list[str] = []

    def resolve(starts: set[tuple[str, str]]) -> set[tuple[str, str]]:
        named = set()
        for section, start in sorted(starts):
            own = rows.get(section, [])
            fits = [start] if start in own else [row for row in own if row.startswith(start)]
            if len(fits) == 1:
                named.add((section, fits[0]))
            else:
                found.append(f"{section}: {len(fits)} rows begin with `{start}`")
        return named

    tried = resolve({(section, row) for section, case in cases for row in case.rows})
    in_part, excused = (
        resolve({(section, row) for section, own in reasons.items() for row in own})
        for reasons in (untried.IN_PART, untried.NOT_AT_ALL)
    )
    every = {(section, row) for section, own in rows.items() for row in own}
    for wrong, cause in (
        (every - tried - excused, "it has no case, and no reason in `untried.py`"),
        (tried & excused, "it has a case, but is listed as not tried"),
        (in_part - tried, "it has no case, but is listed as tried in part"),
    ):
        found += [f"{section}: {row}: {cause}" for section, row in sorted(wrong)]

    reasons = [own for table in (untried.IN_PART, untried.NOT_AT_ALL) for own in table.values()]
    tests = {
        name for own in reasons for reason in own.values() for name in re.findall(r"test `(\w+)`", reason)
    }
    for path in (ROOT / "crates").rglob("*.rs"):
        tests -= set(re.findall(r"fn (\w+)", path.read_text(encoding="utf-8")))
    return found + [
        f"`untried.py` names the Rust test `{name}`, which is not there" for name in sorted(tests)
    ]
