"""Writes the licences of all that is built into `karst-player`, on any system."""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICES = ROOT / "crates/karst/src/tools/export/notices.txt"
TARGETS = [
    "x86_64-unknown-linux-gnu",
    "x86_64-pc-windows-msvc",
    "x86_64-pc-windows-gnu",
    "aarch64-apple-darwin",
]
# These hold C or C++ that their users' build scripts compile.
SOURCES = {"luau0-src"}
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|^ofl|^ufl|regular\.txt$", re.IGNORECASE)
COPYRIGHT = re.compile(r"^\W*(copyright (\(c\)|©|\d)|© ?\d)", re.IGNORECASE)

HEADING = """This game is made with Karst, which is under the MIT licence below, and with the libraries and fonts listed
after it. Where one offers a choice that includes the MIT licence, it is used under that. The source of each, and so
of those under the Mozilla Public License, is at the address given. The Rust standard library is under the MIT licence
(https://github.com/rust-lang/rust), and SQLite is in the public domain.
"""


def cargo(*words: str) -> str:
    return subprocess.run(
        ["cargo", *words, "--locked"], cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def packages(features: list[str]) -> list[dict[str, Any]]:
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "-p", "karst", *features, "-e", "normal,no-proc-macro", "--prefix=none", *targets)
    used = {(name, version[1:]) for name, version, *_ in map(str.split, filter(None, tree.splitlines()))}
    known = json.loads(
        cargo("metadata", "--format-version=1", *(f"--filter-platform={own}" for own in TARGETS))
    )
    found = [
        own
        for own in known["packages"]
        if own["source"] and ((own["name"], own["version"]) in used or own["name"] in SOURCES)
    ]
    return sorted(found, key=lambda own: (own["name"], own["version"]))


def texts(package: dict[str, Any]) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    near = (path for pattern in ("*", "*/*", "*/*/*") for path in sorted(folder.glob(pattern)))
    files = [
        own
        for own in near
        if own.is_file() and LICENCE_FILE.search(own.name) and own.suffix not in (".rs", ".json", ".py")
    ]
    terms = package["license"] or ""
    mit = [own for own in files if "mit" in own.name.lower() and own.parent == folder]
    if mit and "AND" not in terms:
        files = mit + [own for own in files if own.parent != folder]
    found = (own.read_text(encoding="utf-8", errors="replace") for own in files)
    # A compiled library may have such a word in its name.
    return [own for own in found if "\0" not in own]


def notices(features: list[str]) -> str:
    bodies: dict[str, str] = {}
    users: dict[str, list[str]] = defaultdict(list)
    bare = []
    for package in packages(features):
        title = f"{package['name']} {package['version']} ({package['license']}) {package['repository'] or ''}".strip()
        found = texts(package)
        if not found:
            authors = ", ".join(re.sub(r" *<.*>", "", own) for own in package["authors"])
            bare.append(f"{title}\n    By {authors or 'its contributors'}")
        for text in found:
            lines = [line.rstrip() for line in text.strip().splitlines()]
            body = "\n".join(line for line in lines if not COPYRIGHT.match(line)).strip()
            key = re.sub(r"\W", "", body.lower())
            bodies.setdefault(key, body)
            users[key].append(
                "\n    ".join([title, *(line.strip() for line in lines if COPYRIGHT.match(line))])
            )
    parts = [f"{HEADING}\n{(ROOT / 'LICENSE-MIT').read_text().strip()}"]
    parts += ["\n".join(dict.fromkeys(users[key])) + f"\n\n{body}" for key, body in bodies.items()]
    parts.append(
        "These come with no text of their own, and are under the licences named.\n\n" + "\n".join(bare)
    )
    return f"\n\n{'-' * 80}\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only compares")
    parser.add_argument(
        "--of-tools", type=Path, metavar="F", help="writes those of all of Karst's programs there"
    )
    arguments = parser.parse_args()
    text = notices([] if arguments.of_tools else ["--no-default-features"])
    if not arguments.check:
        (arguments.of_tools or NOTICES).write_text(text, encoding="utf-8")
    elif NOTICES.read_text(encoding="utf-8") != text:
        sys.exit("error: the libraries have changed; run: python3 release/notices.py")


if __name__ == "__main__":
    main()
