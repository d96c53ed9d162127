"""Runs one case under the caps, and judges it."""

import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from limits.case import GIB, MIB, Case, Files, Sparse

MEMORY_GIB = 4
CPU_S = 30
# For a run that waits, and so spends no CPU time.
WALL_S = 180
SIGNALS: dict[int, str] = {
    signal.SIGXCPU: f"it took over {CPU_S} s of CPU time",
    signal.SIGALRM: f"it had not ended after {WALL_S} s",
}


@dataclass
class Outcome:
    fault: str | None
    output: str
    cpu_s: float
    peak_mib: float


def write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, path)
        elif isinstance(content, Sparse):
            path.write_bytes(content.head)
            os.truncate(path, content.size)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)


def cap() -> None:
    # Not the address space: threads and the GPU's driver reserve far more of that than they use.
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_GIB * GIB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_S, CPU_S + 5))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # An alarm outlasts `exec`.
    signal.alarm(WALL_S)


def fault_of(case: Case, folder: Path, status: int, output: str) -> str | None:
    if "panicked" in output:
        return "it panicked"
    if re.search("memory allocation of .* failed", output):
        return f"it needed over {MEMORY_GIB} GiB"
    if status < 0:
        return SIGNALS.get(-status, f"it was ended by {signal.Signals(-status).name}")
    if status != case.status:
        return f"its status was {status}, not {case.status}"
    if not re.search(case.says, output, re.DOTALL):
        return f"it did not say `{case.says}`"
    if case.check and not case.check(folder, output):
        return "its result is not what the row says"
    return None


def run(case: Case, scratch: Path) -> Outcome:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        home = Path(name)
        # Two deep, since a lone model's project reaches one folder up.
        folder = home / "project" / "game"
        folder.mkdir(parents=True)
        write(folder, case.files() if callable(case.files) else case.files)
        if case.prepare:
            case.prepare(folder)
        places = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("DATA", "STATE", "CONFIG", "CACHE")}
        # Compiling shaders is most of the cost of a small picture, so the cases share them.
        environment = {
            "MESA_SHADER_CACHE_DIR": str(scratch / "shaders"),
            **os.environ,
            **places,
            "RUST_BACKTRACE": "0",
        }
        with (home / "output").open("w+b") as log:
            process = subprocess.Popen(
                ["karst", *shlex.split(case.command)],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=cap,  # noqa: PLW1509 (there are no threads here)
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            log.seek(max(0, log.seek(0, os.SEEK_END) - MIB))
            output = log.read().decode(errors="replace")
        fault = fault_of(case, folder, process.returncode, output)
    return Outcome(fault, output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
