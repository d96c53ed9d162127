"""Runs the manual's examples, parses its `karst` commands, and follows its links.

Each Luau, TOML, WGSL or CSV example needs a table in `release/manual/PAGE.toml`, named by a phrase that no
other example on that page holds. It goes into a scratch game, which must pass `karst test` without a warning.
The game must then fail with the example spoilt, which shows that the example is reached.

as       "game": a whole `main.luau`. "hooks": what goes between `local game = {}` and `return game`.
         "start", "control", "tick", "draw": the body of that hook. "tests": functions of a test file.
         "file": the file at `path`. "cargo": a Cargo manifest, which is only parsed.
with     Other examples to put in first, each as "PHRASE" or "PAGE.md: PHRASE"
setup    Luau that runs first in `start`
given    Luau that goes just before the example, for the locals that it assumes
test     The body of the test; by default, half a second passes. `draw` runs at its end.
files    For each path in the game, a file of this repository; or `{ from, rename }` for a GLB file with other
         names in it; or `{ text }`
options  More options for `karst test`
check    Whether `karst check` must pass too, as it must by default for a whole game
fails    Part of the error, for an example that is meant to be wrong

A table named `page` has the `setup`, `given` and `files` that all of the page's examples share.
"""

import argparse
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parent.parent
WAYS = ROOT / "release" / "manual"
GENERATED = "api.md"
RUN = {"luau", "toml", "wgsl", "csv"}
NOT_RUN = {"", "rust", "sql"}
HOOKS = {"start": "state", "control": "state, player, dt", "tick": "state, dt", "draw": "state, view, player"}
KINDS = {"game", "hooks", "tests", "file", "cargo", *HOOKS}
SHARED_KEYS = {"setup", "given", "files"}
KEYS = {"as", "path", "with", "test", "options", "check", "fails", *SHARED_KEYS}
FENCE = re.compile(r"^[ \t]*```([^\n]*)\n(.*?)^[ \t]*```$", re.DOTALL | re.MULTILINE)


class Fault(Exception):
    """What is wrong with one example."""


@dataclass(eq=False)
class Example:
    page: Path
    line: int
    language: str
    text: str
    way: dict[str, Any] = field(default_factory=dict)
    shared: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    def luau(self, key: str) -> str:
        return "".join(f"{table[key]}\n" for table in (self.shared, self.way) if key in table)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def examples_of(page: Path) -> list[Example]:
    text = read(page)
    return [
        Example(page, text.count("\n", 0, block.start()) + 1, block[1].strip(), block[2])
        for block in FENCE.finditer(text)
    ]


def find(examples: list[Example], page: str, phrase: str) -> Example:
    found = [one for one in examples if one.page.name == page and phrase in one.text]
    if len(found) != 1:
        raise Fault(f"`{phrase}` must be in one example of {page}, and is in {len(found)}")
    return found[0]


def assign_ways(examples: list[Example]) -> Iterator[str]:
    for file in sorted(WAYS.glob("*.toml")):
        tables = tomllib.loads(read(file))
        shared = tables.pop("page", {})
        if unknown := shared.keys() - SHARED_KEYS:
            yield f"{file.relative_to(ROOT)}: `page` has unknown keys: {sorted(unknown)}"
        for phrase, way in tables.items():
            try:
                example = find(examples, f"{file.stem}.md", phrase)
                if example.way:
                    raise Fault(f"`{phrase}` is a second table for {example}")
                if (
                    way.keys() - KEYS
                    or way.get("as") not in KINDS
                    or ("path" in way) != (way["as"] == "file")
                ):
                    raise Fault(f"`{phrase}` has wrong keys; the top of release/manual.py lists them")
                example.way, example.shared = way, shared
            except Fault as fault:
                yield f"{file.relative_to(ROOT)}: {fault}"


def contents(source: str | dict[str, Any]) -> bytes:
    if isinstance(source, str):
        return (ROOT / source).read_bytes()
    if "text" in source:
        return str(source["text"]).encode()
    glb = contents(source["from"])
    end = 20 + int.from_bytes(glb[12:16], "little")
    json, rest = glb[20:end], glb[end:]
    for old, new in source["rename"].items():
        if f'"{old}"'.encode() not in json:
            raise Fault(f"{source['from']} has nothing named `{old}`")
        json = json.replace(f'"{old}"'.encode(), f'"{new}"'.encode())
    json += b" " * (-len(json) % 4)
    return glb[:8] + struct.pack("<II", 20 + len(json) + len(rest), len(json)) + b"JSON" + json + rest


def parts_of(example: Example, examples: list[Example]) -> list[Example]:
    """The examples that go into this one's game, in order, with itself last."""
    parts: list[Example] = []
    for name in example.way.get("with", []):
        page, phrase = name.split(": ", 1) if ".md: " in name else (example.page.name, name)
        other = find(examples, page, phrase)
        if not other.way:
            raise Fault(f"it needs {other}, which has no way to run")
        parts += parts_of(other, examples)
    return list(dict.fromkeys([*parts, example]))


def game_files(parts: list[Example], is_spoilt: bool) -> dict[str, bytes]:
    example = parts[-1]
    files: dict[str, bytes] = {}
    head, top = "local game = {}\n", ""
    bodies = dict.fromkeys(HOOKS, "")
    for part in parts:
        kind, text = part.way["as"], part.text
        if is_spoilt and part is example:
            text = f'error("spoilt")\n{text}' if part.language == "luau" else "spoilt\n"
        if part.language == "luau":
            text = part.luau("given") + text
        for path, source in {**part.shared.get("files", {}), **part.way.get("files", {})}.items():
            files[path] = contents(source)
        if kind == "game":
            head = text.removesuffix("return game\n")
        elif kind == "hooks":
            top += f"\n{text}"
        elif kind == "tests":
            files["tests/example.luau"] = f"local tests = {{}}\n{text}return tests\n".encode()
        elif kind == "file":
            files[part.way["path"]] = files.get(part.way["path"], b"") + text.encode()
        else:
            bodies[kind] += f"do\n{text}end\n"
    setups = [example.shared.get("setup", ""), *(part.way.get("setup", "") for part in parts)]
    for hook, arguments in HOOKS.items():
        before = "\n".join(setups).strip() if hook == "start" else ""
        if before or bodies[hook]:
            top += (
                f"local own_{hook} = (game :: any).{hook}\ngame.{hook} = function({arguments})\n{before}\n"
                f"if own_{hook} then own_{hook}({arguments}) end\n{bodies[hook]}end\n"
            )
    files["main.luau"] = f"{head}{top}return game\n".encode()
    test = example.way.get("test", "test.step(30)")
    files["tests/manual.luau"] = f"return {{ runs = function(state)\n{test}\nend }}\n".encode()
    return files


def karst(*words: str | Path, folder: Path) -> tuple[int, str]:
    # Logs, saves and caches stay in the scratch folder.
    own = {f"XDG_{name}": str(folder) for name in ("DATA_HOME", "STATE_HOME", "CONFIG_HOME", "RUNTIME_DIR")}
    try:
        done = subprocess.run(
            ["karst", *words],
            cwd=folder,
            env={**os.environ, **own},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=300,
            check=False,
        )
    except subprocess.TimeoutExpired as late:
        raise Fault(str(late)) from late
    return done.returncode, done.stdout.strip()


def run(example: Example, examples: list[Example], folder: Path) -> None:
    way = example.way
    if not way:
        raise Fault(f"this has no way to run; give it a table in release/manual/{example.page.stem}.toml")
    if way["as"] == "cargo":
        if "karst" not in tomllib.loads(example.text).get("dependencies", {}):
            raise Fault("this is not a manifest that depends on Karst")
        return

    def test(name: str, is_spoilt: bool) -> tuple[int, str]:
        for path, data in game_files(parts_of(example, examples), is_spoilt).items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / path).write_bytes(data)
        # Never `karst run`: only in a test do `net.host` and `net.join` do nothing.
        return karst("test", name, *way.get("options", []), folder=folder)

    def is_clean(status: int, output: str) -> bool:
        return status == 0 and not re.search(r"^(warning|error):", output, re.MULTILINE)

    status, output = test("game", is_spoilt=False)
    if "fails" in way:
        if status != 1 or way["fails"] not in output:
            raise Fault(f"this should fail with: {way['fails']}\n{output}")
        return
    if not is_clean(status, output):
        raise Fault(output)
    if way.get("check", way["as"] == "game"):
        status, output = karst("check", "game", folder=folder)
        if status != 0:
            raise Fault(output)
    if is_clean(*test("spoilt", is_spoilt=True)):
        raise Fault("its game passes without it; make `setup` or `test` use it")


def commands_of(block: Example) -> Iterator[list[str]]:
    for line in block.text.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["karst"]:
            yield list(takewhile(lambda word: word not in {">", "|", "&"}, words[1:]))


def prose(page: Path) -> str:
    """The page with its examples blanked, line for line."""
    return FENCE.sub(lambda block: "\n" * block[0].count("\n"), read(page))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them."""
    seen: Counter[str] = Counter()
    for heading in re.findall(r"^#+ +(.*)$", prose(page), re.MULTILINE):
        shown = re.sub(r"\]\([^)]*\)", "", heading)
        seen[re.sub(r"[^\w -]", "", shown.strip().lower()).replace(" ", "-")] += 1
    return {f"{name}-{index}" if index else name for name, count in seen.items() for index in range(count)}


def links_of(page: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(prose(page).splitlines(), 1):
        for link in re.findall(r"\]\(([^)\s]+)[^)]*\)", re.sub(r"`[^`]*`", "", line)):
            if not re.match(r"[a-z]+:", link):
                yield number, link


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pages", nargs="*", type=Path, metavar="PAGE", help="only these, such as docs/ui.md")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copies the scratch games to this folder")
    arguments = parser.parse_args()
    if not shutil.which("karst"):
        parser.error("`karst` is not on PATH")
    every_page = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    pages = [page.resolve() for page in arguments.pages] or every_page
    if strangers := set(pages) - set(every_page):
        parser.error(f"{strangers.pop()} is not a page of the manual")

    blocks = [block for page in every_page if page.name != GENERATED for block in examples_of(page)]
    examples = [block for block in blocks if block.language in RUN]
    faults = list(assign_ways(examples))
    counts: Counter[str] = Counter()

    with tempfile.TemporaryDirectory() as scratch:

        def fault_in(block: Example) -> str | None:
            folder = Path(scratch) / f"{block.page.stem}-{block.line}"
            folder.mkdir()
            try:
                if block.language in RUN:
                    run(block, examples, folder)
                elif block.language == "sh":
                    for words in commands_of(block):
                        status, output = karst(*words, "--help", folder=folder)
                        if status != 0:
                            raise Fault(f"karst {shlex.join(words)}\n{output}")
                elif block.language not in NOT_RUN:
                    raise Fault(f"there is no way to run `{block.language}`")
            except (Fault, OSError, ValueError) as fault:
                return f"{block}: {fault}"
            return None

        chosen = [block for block in blocks if block.page in pages]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            faults += filter(None, pool.map(fault_in, chosen))
        if arguments.keep:
            shutil.copytree(scratch, arguments.keep, dirs_exist_ok=True)

    for block in chosen:
        if block.language == "sh":
            counts["commands"] += len(re.findall(r"^\s*karst\b", block.text, re.MULTILINE))
        else:
            counts[block.language or "plain"] += 1
    known = {page: anchors(page) for page in every_page}
    for page in pages:
        for line, link in links_of(page):
            counts["links"] += 1
            path, _, anchor = unquote(link).partition("#")
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in (known.get(target) or anchors(target))):
                faults.append(f"{page.relative_to(ROOT)}:{line}: the link to {link} leads nowhere")

    for fault in faults:
        print(f"error: {fault}\n", file=sys.stderr)
    passed_over = {language or "plain" for language in NOT_RUN}
    for title, names in (("checked", counts.keys() - passed_over), ("not run", counts.keys() & passed_over)):
        print(f"{title}: {', '.join(f'{counts[name]} {name}' for name in sorted(names)) or 'none'}")
    print(f"faults: {len(faults)}")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
