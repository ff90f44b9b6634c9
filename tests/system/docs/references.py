"""What the manual's prose refers to exists: links and anchors, files, C names and options."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from manual import ROOT, Page, read_manual, read_page, read_sample_pages

FOLDERS = (".ci", "bench", "cmake", "glsl-lib", "include", "samples", "scripts", "src", "tests")
NAME = re.compile(r"(?<![\w-])(?:(?:fk|FK|FRAGKIT)_\w+|--[a-z][a-z-]*)")
# A name in capitals, such as FILE.c, stands for one of the reader's.
SOURCE_FILE = re.compile(r"[a-z][\w/-]*\.[ch]|(?:%s)/[\w./-]*" % "|".join(FOLDERS))


def project_paths() -> list[Path]:
    return [ROOT / "CMakeLists.txt"] + [
        path for folder in FOLDERS for path in (ROOT / folder).rglob("*")
        if "node_modules" not in path.parts]


def project_names(paths: list[Path]) -> set[str]:
    """Apart from those in other pages, and in the tests of this folder."""
    return {name for path in paths
            if path.is_file() and path.suffix != ".md" and path.parent != ROOT / "tests/system/docs"
            for name in NAME.findall(path.read_text(errors="replace"))}


def anchors(path: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", read_page(path).prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page: Page, link: str) -> bool:
    file, _, anchor = link.partition("#")
    target = page.path.parent / file if file else page.path
    return target.exists() and (not anchor or anchor in anchors(target))


def mistakes(page: Page, paths: list[Path], names: set[str]) -> Iterator[str]:
    for number, line in enumerate(page.prose.splitlines(), 1):
        place = page.place(number)
        for link in re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]*`", "", line)):
            if "://" not in link and not resolves(page, link):
                yield f"{place}: the link {link} leads nowhere"
        for code in re.findall(r"`([^`]+)`", line):
            for name in set(NAME.findall(code)) - names:
                yield f"{place}: the project has no {name}"
            ending = "/" + code.rstrip("/")
            if SOURCE_FILE.fullmatch(code) and not any(str(p).endswith(ending) for p in paths):
                yield f"{place}: there is no file {code}"


def main() -> int:
    readme, *pages = read_manual()
    paths = project_paths()
    names = project_names(paths)
    found = [mistake for page in [readme, *pages, *read_sample_pages()]
             for mistake in mistakes(page, paths, names)]
    found += [f"README.md: its table lacks {page.path.name}" for page in pages
              if f"](docs/{page.path.name}) |" not in readme.prose]
    for mistake in found:
        print(mistake)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
