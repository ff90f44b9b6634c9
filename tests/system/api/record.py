"""Reads a list of public items from record/, and compares it with what fragkit has.

A list has sections, each under a `[title]`. A line is `name` or `name: detail`, and an indented
line continues the one before. A name may stand several times, as an overloaded routine does.
"""

import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parents[2]
SKIPPED = 77


class Item(NamedTuple):
    name: str
    detail: str
    line: int


class Record:
    def __init__(self, name: str) -> None:
        self.path = FOLDER / "record" / name
        self.sections: dict[str, list[Item]] = {}
        self.faults = 0
        items: list[Item] = []
        for number, line in enumerate(self.path.read_text().splitlines(), 1):
            if title := re.fullmatch(r"\[(.+)\]", line):
                items = self.sections.setdefault(title[1], [])
            elif line.startswith(" "):
                items[-1] = items[-1]._replace(detail=f"{items[-1].detail} {line.strip()}".strip())
            elif line and not line.startswith("//"):
                item, _, detail = (line + " ").partition(": ")
                items.append(Item(item.strip(), detail.strip(), number))

    def broken(self, item: Item, how: str) -> None:
        self.faults += 1
        print(f"{self.path}:{item.line}: {item.name} is public, and must keep working: {how}")

    def unrecorded(self, section: str, line: str) -> None:
        self.faults += 1
        print(f"{self.path}: something public is not recorded. If it is to stay for good, add this "
              f"line under [{section}]; if not, hide it.\n    {line}")

    def compare(self, section: str, found: Iterable[Item]) -> None:
        """Checks the names alone. The detail of a found item is what to suggest for it."""
        recorded = self.sections.get(section, [])
        present = {item.name: item.detail for item in found}
        for item in recorded:
            if item.name not in present:
                self.broken(item, "it is gone")
        names = {item.name for item in recorded}
        for name, detail in present.items():
            if name not in names:
                self.unrecorded(section, f"{name}: {detail}" if detail else name)

    def finish(self) -> NoReturn:
        count = sum(len(items) for items in self.sections.values())
        print(f"{self.path.name}: {count} items, {self.faults} faults")
        sys.exit(1 if self.faults else 0)


def found(name: str, detail: str = "") -> Item:
    return Item(name, detail, 0)


def run(command: Sequence[str | Path], folder: str | Path | None = None,
        given: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True)


def output_of(command: Sequence[str | Path], folder: str | Path | None = None,
              given: str = "") -> str:
    """Ends the test if the command fails."""
    result = run(command, folder, given)
    if result.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{result.stdout}{result.stderr}")
    return result.stdout
