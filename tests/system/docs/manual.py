"""The pages of the manual, and the fenced examples in them.

A fence gives a language and may add a tag, which Markdown does not show: "```c graph.inc".
Run as a program, this writes each example whose tag is a file's name to FOLDER/PAGE/NAME.
"""

import re
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FENCE = re.compile(r"\s*(?:```|~~~)\s*(\S*)\s*(.*)")


class Mistake(Exception):
    """The manual is wrong, or holds an example that nothing tries."""


@dataclass
class Example:
    line: int  # of its fence
    language: str
    tag: str
    text: str = ""

    @property
    def is_file(self) -> bool:
        return "." in self.tag


@dataclass
class Page:
    path: Path
    examples: list[Example] = field(default_factory=list)
    prose: str = ""  # with blank lines where the examples stand

    def place(self, line: int) -> str:
        return f"{self.path.relative_to(ROOT)}:{line}"


def read_page(path: Path) -> Page:
    page = Page(path)
    example = None
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        fence = FENCE.fullmatch(line)
        page.prose += "\n" if fence or example else line + "\n"
        if fence and example:
            page.examples.append(example)
            example = None
        elif fence:
            example = Example(number, fence[1], fence[2])
        elif example:
            example.text += line + "\n"
    if example:
        sys.exit(f"{page.place(example.line)}: the example has no end")
    return page


def read_manual() -> list[Page]:
    return [read_page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]


def read_sample_pages() -> list[Page]:
    return [read_page(path) for path in sorted(ROOT.glob("samples/*/README.md"))]


def extract(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for page in read_manual():
        (folder / page.path.stem).mkdir(parents=True)
        for example in (example for example in page.examples if example.is_file):
            path = folder / page.path.stem / example.tag
            if path.exists():
                sys.exit(f"{page.place(example.line)}: there is another {example.tag}")
            # A compiler then blames the page.
            is_c = example.language in ("c", "cpp")
            origin = f'#line {example.line + 1} "{page.path}"\n' if is_c else ""
            path.write_text(origin + example.text, encoding="utf-8")


if __name__ == "__main__":
    extract(Path(sys.argv[1]))
