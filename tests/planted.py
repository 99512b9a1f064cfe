#!/usr/bin/env python3
"""Plants bugs that drop solutions in a copy of `ground/` and `encode/`, and holds that the referee catches each.

The copy is built once. An environment variable then wakes one bug at a time.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BOARD = "3 3\n4 9 7\n2 12 5\n8 3 10\n1\n2\n1 1\n"


class Bug(NamedTuple):
    what: str
    file: str
    # `line` holds `right` once, which becomes `wrong`.
    line: str
    right: str
    wrong: str
    place: str


BUGS = [
    Bug("a ray is one cell too clear", "ground/steps.rs", "Formula::all([clear, passes])", "passes",
        "Formula::Known(true)", "require = 'A1 -> count(ray(right, !placed)) < 2'"),
    Bug("a hit is not the first", "ground/steps.rs", "Formula::all([clear, !passes])", "!passes",
        "Formula::Known(true)", "require = 'A1 -> count(hit(right, placed)) <= 1'"),
    Bug("`<=` is strict", "ground/numbers.rs", "Binary::AtMost => at_most(1, 0)?", "0", "-1",
        "require = 'count(placed) <= 4'"),
    Bug("a difference is an intersection", "ground/sets.rs", "if *op == SetOp::Difference { !is_in }",
        "*op == SetOp::Difference", "false", "require = 'A1 -> count(rook(true) - hit(right, placed)) >= 3'"),
    Bug("a remainder turns the wrong way", "ground/numbers.rs", "rotate_right(weight.rem_euclid(modulus) as usize)",
        "weight.rem_euclid(modulus) as usize", "0", "require = 'count(placed) % 3 == 1'"),
    Bug("a maximum is a minimum", "ground/symbolic.rs", "if sense == Sense::Max {", "sense == Sense::Max", "false",
        "picks = [1, 2], on = 'row == 1', require = 'max(row == 1, pick) == 2'"),
    Bug("a table gives each pair's result to another", "ground/numbers.rs", "self.rule([!a, !b, results[value]]);",
        "!b", "b", "picks = [1, 3], on = 'row == 1', require = 'product(row == 1, pick) == 6'"),
    Bug("a clique that is not full has every piece", "ground/placement.rs", "cells.len() == pieces.len();",
        "cells.len() == pieces.len()", "true", "picks = [1, 4], on = 'row == 1', conflict = 'rook(true)'"),
    Bug("joined cells lose their edges downwards", "ground/connected.rs", ".filter(|&other| other != own)",
        "other != own", "other.abs_diff(own) == 1", "require = 'connected(placed)'"),
    Bug("a total is at least that of a cell with no arc to it", "ground/census.rs",
        "self.rule([when.map(|when| !when), Some(!other), Some(own)])", "when.map(|when| !when)", "None",
        "require = 'placed -> count(group(placed)) == 2'"),
    Bug("water spreads through closed arcs", "ground/settle.rs", "self.rule([not(is_wet), not(when), wet])",
        "not(when)", "None", "require = 'A1 -> !any(reach(sides & placed), C3)'"),
    Bug("two links of a square close it", "ground/regions.rs", "self.rule([!a, !b, !c, d]);", "!c", "!b",
        "regions = 'any'"),
    Bug("a gap between runs cannot repeat", "ground/runs.rs", "(is_next || !symbol && !pattern[state])",
        "!symbol && !pattern[state]", "false", "require = 'runs(same(col), placed, north)'"),
    Bug("a subset is one too small", "encode/clauses.rs", "self.no_subset(&terms, most as usize + 1,",
        "most as usize + 1", "most as usize", "require = 'count(corners, placed) <= 2'"),
    Bug("a weight that just fits is too heavy", "encode/clauses.rs", "|term| term.0 > limit)", "term.0 > limit",
        "term.0 >= limit", "require = 'sum(placed, value) <= 12'"),
    Bug("a totalizer carries one too soon", "encode/totalizer/mod.rs", "(b, bound - value)]", "bound - value",
        "bound - value - 1", "require = 'sum(placed, value) <= 25'"),
    Bug("an adder carries a single bit", "encode/adder.rs", "valued(carry, line.count_ones() >> 1)",
        "line.count_ones() >> 1", "line.count_ones().min(1)", "require = 'sum(placed, 99991 * value + row) <= 2500000'"),
    Bug("a ladder rises too steeply", "encode/ladders.rs", "| higher[0].0 - lower[0].0)", "higher[0].0 - lower[0].0",
        "higher[0].0 - lower[0].0 + 1", "picks = [1, 3], on = 'row == 1', require = 'sum(board, pick) <= 5'"),
]  # fmt: skip


def plant(source: Path) -> None:
    for number, bug in enumerate(BUGS):
        file = source / "engine" / "src" / bug.file
        text = file.read_text(encoding="utf-8")
        if text.count(bug.line) != 1 or bug.line.count(bug.right) != 1:
            raise SystemExit(f"{bug.file} no longer has one place for this: {bug.what}")
        is_awake = f'std::env::var("PLANTED").is_ok_and(|bug| bug == "{number}")'
        either = f"(if {is_awake} {{ {bug.wrong} }} else {{ {bug.right} }})"
        file.write_text(text.replace(bug.line, bug.line.replace(bug.right, either)), encoding="utf-8")


def build(source: Path) -> Path:
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns("target", ".git", "node_modules"))
    plant(source)
    target = ROOT / "target" / "planted"
    flags = ["--quiet", "--no-default-features", "--features=cli", "--config=profile.dev.opt-level=0"]
    environment = {**os.environ, "CARGO_TARGET_DIR": str(target), "RUSTFLAGS": "-A warnings"}
    subprocess.run(["cargo", "build", *flags], cwd=source, env=environment, check=True)
    return target / "debug" / "gridproof"


def outcome(binary: Path, rules: Path, number: int) -> str:
    """What becomes of the count of the solutions once a bug is awake."""

    def solve(planted: str, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [str(binary), "solve", str(rules), "--backend=sat", "--json", *flags]
        environment = {**os.environ, "PLANTED": planted}
        return subprocess.run(command, input=BOARD, env=environment, capture_output=True, text=True, check=False)

    right, unproved, proved = json.loads(solve("").stdout), solve(str(number), "--no-proof"), solve(str(number))
    if right["status"] != "certified" or unproved.returncode != 0:
        return f"FAILED: the bug is not what the proof meets. {unproved.stderr}"
    wrong = json.loads(unproved.stdout)["answer"]
    if int(wrong) >= int(right["answer"]):
        return "FAILED: the bug drops no solution"
    if proved.returncode == 1 and not proved.stdout:
        verdict = "rejected"
    elif "the referee cannot follow the proof" in proved.stderr and json.loads(proved.stdout)["status"] == "solved":
        # Of a step about a flood, the referee knows only that it does not follow, and not that it is false.
        verdict = "the proof is refused"
    else:
        verdict = f"FAILED: not rejected. {proved.stderr}"
    return f"{wrong} for {right['answer']}, {verdict}"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        binary, rules, failures = build(Path(folder) / "source"), Path(folder) / "rules.toml", 0
        for number, bug in enumerate(BUGS):
            head = "answer = '{count(solutions)}'\ninput.parts = ['value', 'north: col lists']"
            rules.write_text(f"{head}\nplace = {{ {bug.place} }}\n", encoding="utf-8")
            result = outcome(binary, rules, number)
            failures += "FAILED" in result
            print(f"{bug.file}: {bug.what}: {result}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
