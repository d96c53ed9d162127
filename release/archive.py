"""Makes this system's release archive from built programs, then unpacks it elsewhere and tries every sample with it."""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENDING = ".exe" if os.name == "nt" else ""
PROGRAMS = ["karst", "karst-analyze", "karst-player"]
SHELLS = {"bash": "karst.bash", "zsh": "_karst", "fish": "karst.fish", "powershell": "karst.ps1"}


def output(program: Path, *words: str, folder: Path = ROOT) -> str:
    return subprocess.run(
        [program, *words], cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def pack(built: Path, out: Path, work: Path) -> Path:
    karst = built / f"karst{ENDING}"
    name = f"karst-{output(karst, '--version').split()[1]}-{platform.system()}-{platform.machine()}".lower()
    folder = work / name
    shutil.copytree(ROOT / "docs", folder / "docs")
    for program in PROGRAMS:
        shutil.copy(built / f"{program}{ENDING}", folder)
    for own in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"]:
        shutil.copy(ROOT / own, folder)
    subprocess.run(
        [sys.executable, ROOT / "release/notices.py", "--of-tools", folder / "THIRD-PARTY-LICENCES.txt"],
        check=True,
    )
    (folder / "completions").mkdir()
    for shell, file in SHELLS.items():
        (folder / "completions" / file).write_text(output(karst, "completions", shell), encoding="utf-8")
    return Path(shutil.make_archive(str(out / name), "zip" if ENDING else "gztar", work, name))


def state_hash(program: Path, *words: str, folder: Path) -> str:
    output(program, *words, "--headless", "--ticks", "120", "--stats", "stats.json", folder=folder)
    return str(json.loads((folder / "stats.json").read_text(encoding="utf-8"))["state_hash"])


def try_samples(karst: Path, work: Path, runs_tests: bool) -> None:
    for sample in sorted(own.name for own in (ROOT / "games").iterdir() if own.is_dir()):
        output(karst, "new", sample, "--template", sample, folder=work)
        if runs_tests:
            output(karst, "test", sample, folder=work)
        print(output(karst, "export", sample, "--out", "out", folder=work), end="")
        theirs = state_hash(work / "out" / sample / f"{sample}{ENDING}", folder=work)
        if theirs != state_hash(karst, "run", sample, folder=work):
            raise SystemExit(f"error: {sample} plays differently once it is exported")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder that has the programs")
    parser.add_argument(
        "out", type=Path, nargs="?", help="where the archive goes; without it they are only tried"
    )
    parser.add_argument(
        "--tests", action="store_true", help="also runs each sample's tests, which needs a GPU"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work, programs = Path(scratch), arguments.built.resolve()
        if arguments.out:
            archive = pack(programs, arguments.out.resolve(), work / "packed")
            shutil.unpack_archive(archive, work / "unpacked")
            programs = next((work / "unpacked").iterdir())
            print(f"Made {archive}")
        try_samples(programs / f"karst{ENDING}", work, arguments.tests)


if __name__ == "__main__":
    main()
