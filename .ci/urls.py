"""Holds that each URL in FOLDER/urls.tsv gives its solution, and is written back as it was: urls.py BINARY FOLDER"""

import runpy
import subprocess
import sys
from pathlib import Path


def main(binary: str, folder: Path) -> int:
    judge = runpy.run_path(str(folder / "run.py"))
    modes = {genre["puzzle"]: genre["compare"] for genre in judge["genres"](folder / "genres.tsv")}
    cases = judge["genres"](folder / "urls.tsv")

    def run(*arguments: str) -> str:
        done = subprocess.run([binary, *arguments], capture_output=True, text=True, timeout=60, check=False)
        return done.stdout if done.returncode == 0 else done.stderr

    right = 0
    for case in cases:
        puzzle, url = case["puzzle"], case["url"]
        answer, written = run("solve", puzzle, url), run("export", puzzle, url, "--to", "url").strip()
        if not judge["same"](modes[puzzle], answer, case["solution"].replace("\\n", "\n")):
            print(f"{url}: not the published solution: {answer[:200]}")
        # A genre may have several names, so the two are compared from the size on.
        elif written.rstrip("/").split("/")[4:] != url.rstrip("/").split("/")[4:]:
            print(f"{url}: written as {written}")
        else:
            right += 1
    print(f"urls: {right} of {len(cases)} right")
    return int(not cases or right < len(cases))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
