"""Checks a student's Rust sources for Classroom 50, on the handout beside this file."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

EXERCISES: str = "{exercises}"


def take_sources(checkout: Path, course: Path) -> None:
    """Replaces the stubs. Cases, manifests and the grader stay the handout's."""
    for exercise in (course / "exercises").iterdir():
        shutil.rmtree(exercise / "src")
        theirs: Path = checkout / "exercises" / exercise.name / "src"
        for source in theirs.rglob("*.rs"):
            if source.is_file():
                copy: Path = exercise / "src" / source.relative_to(theirs)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)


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
    for name in ["result.json", "release-body.md"]:
        (checkout / name).unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        course: Path = Path(folder)
        with zipfile.ZipFile(Path(__file__).with_name("handout.zip")) as handout:
            handout.extractall(course)
        grader: str = os.environ.get("GRADER_BINARY") or str(own_grader(course))
        take_sources(checkout, course)
        output: list[str] = ["--format", "classroom50", "--output", str(checkout / "result.json")]
        status: int = subprocess.run([grader, "check", EXERCISES, *output], cwd=course).returncode
    # Failing cases are a result. Any other status tells the runner that there is no grade.
    return 0 if status in (0, 1) else 2


if __name__ == "__main__":
    sys.exit(main())
