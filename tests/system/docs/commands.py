"""Usage: commands.py BIN_FOLDER [--samples]

Follows each page of the manual as a reader would, in a folder that starts with a copy of the
samples. With --samples, it follows their own pages instead. An example must be of one of these
kinds:

    console         Each command is run, and must print what follows it.
    sh              It is run, and must succeed. If it installs, benchmarks or needs a model, only
                    its programs and their options are looked up.
    pycon           tests/system/python runs it, with doctest.
    json            It is a part of what the last command printed.
    LANGUAGE FILE   It is saved, for a later command or for another test of this folder.
    text usage      Its commands have these options, and the page names all that they have.
    text diagram, text format
    js              tests/system/js runs it in a browser, and compares what it logs.

A picture on a page must be the one that its commands make.
"""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from manual import ROOT, Example, Mistake, Page, read_manual, read_sample_pages

BIN = Path(sys.argv[1]).resolve()
RUNNABLE = {"fragkit", "sample-fluid", "cd", "cat", "echo", "glslangValidator", "spirv-val",
            "spirv-cross"}
SCAFFOLDS = "".join(
    path.read_text() for pattern in ("*.c", "*.sh") for path in Path(__file__).parent.glob(pattern))


class Missing(Exception):
    """A tool is not installed, or a program is not built."""


def shell(script: str, folder: Path) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=folder, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)


def help_of(program: str, *arguments: str) -> str:
    if not (BIN / program).exists():
        raise Missing(program)
    return subprocess.check_output([BIN / program, *arguments, "--help"], text=True)


def split_commands(script: str) -> list[list[str]]:
    commands: list[list[str]] = []
    for line in script.replace("\\\n", " ").splitlines():
        commands.append([])
        for word in shlex.split(line, comments=True):
            if word in ("|", "&&", ";"):
                commands.append([])
            else:
                commands[-1].append(word)
    return [words for words in commands if words]


def options_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", text))


def look_up(words: list[str]) -> None:
    """Checks a command that is not run."""
    program, *arguments = words[1:] if words[0].endswith(("python3", "python")) else words
    name = Path(program).name
    used = options_in(" ".join(arguments))
    if program == "cmake":
        declared = re.findall(r"option\((\w+)", (ROOT / "CMakeLists.txt").read_text())
        unknown = {word for word in used if word.startswith("-D") and word[2:] not in declared}
    elif name == "sample-faces":
        unknown = used  # tests/conformance/onnx/faces.py runs it.
    elif name == "fragkit-bench":
        unknown = used - options_in(help_of(name)) - {"--help"}
    elif program.startswith(("scripts/", "tests/")) and (ROOT / program).is_file():
        unknown = used - options_in((ROOT / program).read_text())
    else:
        raise Mistake(f"there is no way to run or to look up {program}")
    if unknown:
        raise Mistake(f"{program} has no option {', '.join(sorted(unknown))}")


def check_usage(usage: str, page: Page) -> None:
    for synopsis in usage.split("fragkit ")[1:]:
        command = synopsis.split()[0]
        offered = set(re.findall(r"^  (--?[\w-]+)", help_of("fragkit", command), re.MULTILINE))
        if unknown := options_in(synopsis) - offered:
            raise Mistake(f"{command} has no option {', '.join(sorted(unknown))}")
        if unnamed := offered - options_in(page.prose) - {"-h"}:
            raise Mistake(f"the page lacks {', '.join(sorted(unnamed))} of {command}")


def is_part(part: Any, whole: Any) -> bool:
    """Whether the members of an object are among those of some object within `whole`."""
    if isinstance(whole, dict):
        return part.items() <= whole.items() or is_part(part, list(whole.values()))
    return isinstance(whole, list) and any(is_part(part, item) for item in whole)


def read_picture(path: Path) -> Any:
    try:
        import numpy
    except ImportError:
        raise Missing("NumPy") from None
    command = ["fragkit", "op", "Identity", "--in", str(path), "--out", "-"]
    return numpy.load(io.BytesIO(subprocess.check_output(command)))


class Reader:
    def __init__(self, page: Page, folder: Path):
        self.page, self.folder = page, folder
        self.last_output = ""
        shutil.copytree(ROOT / "samples", folder / "samples",
                        ignore=shutil.ignore_patterns("*.png", "node_modules"))

    def follow(self, example: Example) -> None:
        kind = f"{example.language} {example.tag}".strip()
        if kind == "js":
            return
        if example.is_file:
            self.save(example)
        elif kind == "console":
            self.replay(example.text)
        elif kind == "sh":
            self.run(example.text)
        elif kind == "json":
            if not is_part(json.loads(example.text), json.loads(self.last_output)):
                raise Mistake(f"the last command printed:\n{self.last_output}")
        elif kind == "text usage":
            check_usage(example.text, self.page)
        elif kind not in ("pycon", "text diagram", "text format"):
            raise Mistake(f"no test tries an example of the kind '{kind}'; see {__file__}")

    def save(self, example: Example) -> None:
        (self.folder / example.tag).write_text(example.text, encoding="utf-8")
        commands = "".join(later.text for later in self.page.examples
                           if later.line > example.line and later.language in ("sh", "console"))
        is_in_scaffold = f"{self.page.path.stem}/{example.tag}" in SCAFFOLDS
        if not is_in_scaffold and not re.search(rf"\b{Path(example.tag).stem}\.", commands):
            raise Mistake(f"no later command and no test uses {example.tag}")

    def replay(self, session: str) -> None:
        before, *steps = re.split(r"^\$ ", session, flags=re.MULTILINE)
        if before or not steps:
            raise Mistake("a session starts with '$ '")
        for step in steps:
            command, expected = re.split(r"(?<!\\)\n", step, maxsplit=1)
            result = shell(command, self.folder)
            status = 1 if "error: " in expected else 0
            if result.stdout.rstrip() != expected.rstrip() or result.returncode != status:
                raise Mistake(f"it ends with status {result.returncode}, after:\n{result.stdout}")

    def run(self, script: str) -> None:
        commands = split_commands(script)
        programs = {words[0] for words in commands}
        if not programs <= RUNNABLE:
            for words in commands:
                look_up(words)
            return
        if missing := [name for name in programs - {"cd"} if not shutil.which(name)]:
            raise Missing(", ".join(missing))
        result = shell(script, self.folder)
        self.last_output = result.stdout
        if result.returncode:
            raise Mistake(f"it ends with status {result.returncode}, after:\n{result.stdout}")

    def compare_picture(self, link: str) -> None:
        made = next(self.folder.rglob(Path(link).name), None)
        if not made:
            raise Mistake(f"no command makes {Path(link).name}")
        shown, fresh = read_picture(self.page.path.parent / link), read_picture(made)
        # On the edge of a fractal, a driver's rounding changes some pixels altogether.
        if shown.shape != fresh.shape or (abs(shown - fresh) > 1.5 / 255).mean() > 0.02:
            raise Mistake(f"{link} is not what the page's command makes")


def follow_page(page: Page, folder: Path) -> list[Exception]:
    reader = Reader(page, folder)
    steps: list[tuple[int, Any, Any]] = [(each.line, reader.follow, each) for each in page.examples]
    for number, line in enumerate(page.prose.splitlines(), 1):
        for link in re.findall(r"!\[[^]]*\]\(([^)]*\.png)\)", line):
            steps.append((number, reader.compare_picture, link))

    problems: list[Exception] = []
    for number, step, subject in steps:
        try:
            step(subject)
        except Mistake as mistake:
            print(f"{page.place(number)}: {mistake}")
            problems.append(mistake)
        except Missing as missing:
            print(f"skipped: {page.place(number)} needs {missing}")
            problems.append(missing)
    return problems


def main() -> int:
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    if subprocess.run([BIN / "fragkit", "info"], capture_output=True).returncode:
        print("skipped: needs a GL driver")
        return 77
    problems: list[Exception] = []
    for page in read_sample_pages() if "--samples" in sys.argv else read_manual():
        with tempfile.TemporaryDirectory() as folder:
            problems += follow_page(page, Path(folder))
    if any(isinstance(problem, Mistake) for problem in problems):
        return 1
    return 77 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
