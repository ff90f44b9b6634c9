"""The compilers of real GPUs, through scripts/drivers/compile."""
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, NoReturn, Optional

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("FRAGKIT_BUILD_DIR", ROOT / "build")).resolve()
FAILURE = r"(?i)does not link|fail|too many|too large|not okay|error"


class Gpu(NamedTuple):
    name: str  # as scripts/drivers/compile takes it
    title: str
    renderer: str


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(77)


class Statistics(NamedTuple):
    cycles: float  # Where the compiler gives none, an instruction or a stall is one.
    spills: int


class Compiler:
    """One process serves all shaders, since each takes a second to start."""

    def __init__(self, gpu: Gpu) -> None:
        self.process = subprocess.Popen(
            [ROOT / "scripts/drivers/compile", gpu.name], text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.read_until("renderer: ")

    def read_until(self, start: str) -> str:
        assert self.process.stdout
        lines: list[str] = []
        for line in self.process.stdout:
            if line.startswith(start):
                return "".join(lines)
            lines.append(line)
        print("".join(lines), end="")
        sys.exit(self.process.wait() or 1)

    def messages(self, shader: Path) -> str:
        assert self.process.stdin
        print(shader, file=self.process.stdin, flush=True)
        return self.read_until("done")

    def statistics(self, shader: Path) -> Optional[Statistics]:
        """None if it does not compile."""
        messages = self.messages(shader)
        cycles = re.search(r"([\d.]+) (?:cycles|inst-and-stalls)", messages)
        spills = re.search(r"(\d+):\d+ spills:fills", messages)
        return Statistics(float(cycles[1]), int(spills[1])) if cycles and spills else None

    def accepts(self, shader: Path) -> bool:
        """The oldest drivers speak only of failures, and may do so after a link has succeeded."""
        return not re.search(FAILURE, self.messages(shader))

    def close(self) -> None:
        self.process.communicate()


def write_section(name: str, table: list[list[str]], into_docs: bool) -> None:
    """Prints a table whose first row is its head, and may put it between its marks in the docs."""
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    text = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    print(text, end="")
    if into_docs:
        page = ROOT / "docs/devices.md"
        before, start, rest = page.read_text().partition(f"<!-- {name} -->\n")
        _, end, after = rest.partition(f"<!-- /{name} -->")
        assert end, f"{page} has no place for {name}"
        page.write_text(before + start + text + end + after)
