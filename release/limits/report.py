"""The command: it picks cases, runs them one at a time, and says how they went."""

import argparse
import shutil
import tempfile
from pathlib import Path

import limits
from limits import catalog, page, runner, untried


def last_words(output: str) -> str:
    lines = [line.strip()[:240] for line in output.splitlines() if line.strip()]
    return " | ".join(lines[-4:]) or "no output"


def main() -> int:
    parser = argparse.ArgumentParser(prog="limits", description=limits.__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases whose titles hold all of these")
    parser.add_argument("--verbose", action="store_true", help="print the cases that pass too")
    options = parser.parse_args()

    cases, rows = catalog.cases(), page.rows()
    faults = page.faults(rows, cases)
    for fault in faults:
        print(f"FAILED {fault}")
    titled = [(f"{section}: {case.rows[0]}: {case.name}", case) for section, case in cases]
    chosen = [own for own in titled if all(word.lower() in own[0].lower() for word in options.words)]
    if not chosen:
        parser.error("no case has those words")
    if not shutil.which("karst"):
        parser.error("`karst` is not on the PATH")

    costs: list[tuple[str, float, float]] = []
    failed = 0
    with tempfile.TemporaryDirectory(prefix="karst-limits-") as scratch:
        for title, case in chosen:
            outcome = runner.run(case, Path(scratch))
            costs.append((title, outcome.cpu_s, outcome.peak_mib))
            cost = f"{outcome.cpu_s:.1f} s, {outcome.peak_mib:.0f} MiB"
            if outcome.fault:
                failed += 1
                print(f"FAILED {title}: {outcome.fault} ({cost}): {last_words(outcome.output)}", flush=True)
            elif options.verbose:
                print(f"ok     {title} ({cost})", flush=True)

    for title, cpu_s, _ in sorted(costs, key=lambda own: -own[1])[:3]:
        print(f"slowest {cpu_s:7.1f} s    {title}")
    for title, _, peak_mib in sorted(costs, key=lambda own: -own[2])[:3]:
        print(f"largest {peak_mib:7.0f} MiB  {title}")
    in_part, not_at_all = (sum(map(len, own.values())) for own in (untried.IN_PART, untried.NOT_AT_ALL))
    print(
        f"{sum(map(len, rows.values()))} rows, of which {in_part} are tried in part and {not_at_all} not here"
    )
    print(
        f"{len(chosen) - failed} passed, {failed} failed, in {sum(own[1] for own in costs):.0f} s of CPU time"
    )
    return 1 if failed or faults else 0
