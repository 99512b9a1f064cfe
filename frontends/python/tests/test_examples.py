"""The examples that the manual shows, and its own code."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def run(folder: Path, *arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_heuristic_has_a_counterexample(tmp_path: Path) -> None:
    assert "and that is certified" in run(tmp_path, ROOT / "examples" / "heuristic.py", "out")
    assert (tmp_path / "out" / "gap-knight.svg").exists()


def test_a_sweep_on_a_local_dask_cluster(tmp_path: Path) -> None:
    assert run(tmp_path, ROOT / "examples" / "dask_sweep.py").count("'certified'): 10") == 3


def test_the_manual(tmp_path: Path) -> None:
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(blocks) >= 4
    run(tmp_path, "-c", "\n".join(blocks))
