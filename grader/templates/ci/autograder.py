"""Grades a student's work for Classroom 50, on the handout beside this file."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

EXERCISES: str = "{exercises}"
RESULTS: list[str] = ["result.json", "release-body.md"]


def exercise_name(folder: Path) -> str:
    """Without its number, which can change."""
    return folder.name.partition("_")[2]


def copy_work(checkout: Path, course: Path, copy: Path) -> None:
    """Leaves out other assignments' exercises, which would pass for misplaced work."""
    ours: set[str] = set(map(exercise_name, course.glob("exercises/*")))
    unwanted: set[Path] = {checkout / ".git"} | {
        checkout / "exercises" / folder.name
        for folder in checkout.glob("fixtures/*")
        if exercise_name(folder) not in ours
    }

    def ignore(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name) in unwanted]

    shutil.copytree(checkout, copy, symlinks=True, ignore=ignore)


def own_grader(course: Path) -> Path:
    """The handout's ready one, or else one built from its source."""
    ready: Path = course / f"grader/ready/grader-{platform.machine()}-unknown-linux-gnu"
    if sys.platform == "linux" and ready.is_file():
        ready.chmod(0o755)
        return ready
    install: list[str] = ["cargo", "install", "--path", "grader", "--locked"]
    subprocess.run([*install, "--root", "target/tool"], cwd=course, check=True)
    return course / "target/tool/bin/grader"


def main() -> int:
    checkout: Path = Path.cwd()
    # The runner would publish these if the student had committed them.
    for name in RESULTS:
        (checkout / name).unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        course: Path = Path(folder, "course")
        work: Path = Path(folder, "submission")
        results: Path = Path(folder, "results")
        with zipfile.ZipFile(Path(__file__).with_name("handout.zip")) as handout:
            handout.extractall(course)
        grader: str = os.environ.get("GRADER_BINARY") or str(own_grader(course))
        copy_work(checkout, course, work)
        command: list[str] = [grader, "ci", "classroom50-run", "--only", EXERCISES]
        if subprocess.run([*command, work, results / RESULTS[0]], cwd=course).returncode != 0:
            # The runner then records an error, and no score.
            return 2
        for result in results.glob("*"):
            shutil.move(result, checkout / result.name)
    return 0


if __name__ == "__main__":
    sys.exit(main())
