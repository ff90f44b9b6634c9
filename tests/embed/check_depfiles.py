"""Usage: check_depfiles.py FRAGKIT make|ninja

Puts each character at each place of a path. Either the command refuses to list the path, or the
build tool itself finds the output fresh, then stale after an edit, and goes on after a removal.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FRAGKIT, TOOL = sys.argv[1:]
CHARACTERS = [chr(code) for code in range(32, 127) if not chr(code).isalnum() and chr(code) != "/"]
PIECES = CHARACTERS + ["\t", "\x01", "é", "(x)", "(x) ", " (x", ": ", "$(x)", "[a]", "\\ ", "\\#"]
# These must not be refused.
ORDINARY = ["a b", "a#b", "a$b", "a:b", "aéb", "a(x)b", "a+b", "a,b", "a@b", "a~b", "a-b"]

BUILD_FILES = {
    "make": ("Makefile", "s.c:\n\t@echo stale\ninclude s.d\n"),
    "ninja": ("build.ninja", "rule embed\n  command = true\n  description = stale\n"
                             "  depfile = s.d\n  generator = 1\nbuild s.c: embed\n"),
}


def is_stale() -> bool:
    outcome = subprocess.run([TOOL, "-n"], capture_output=True, text=True)
    if outcome.returncode or outcome.stderr:
        raise RuntimeError(outcome.stdout + outcome.stderr)
    return "stale" in outcome.stdout


def is_refused(folder: str, name: str) -> bool:
    """Fails if the path is listed, but misread."""
    Path(TOOL_FILE).write_text(TOOL_TEXT)
    os.makedirs(folder, exist_ok=True)
    shader, included = Path(folder, "k.cl"), Path(folder, name)
    shader.write_text(f'#include "{name}"\n', "utf-8")
    included.touch()
    outcome = subprocess.run([FRAGKIT, "embed", "-o", "s.c", "--depfile", "s.d", "--", folder],
                             capture_output=True, text=True)
    if outcome.returncode:
        if "would misread" not in outcome.stderr or os.path.exists("s.c"):
            raise RuntimeError(outcome.stderr)
        return True
    for path, time in [(shader, 1000), (included, 1000), (Path("s.c"), 2000)]:
        os.utime(path, (time, time))
    if is_stale():
        raise RuntimeError("it is never up to date")
    os.utime(included, (3000, 3000))
    if not is_stale():
        raise RuntimeError("an edit goes unnoticed")
    included.unlink()
    if not is_stale():
        raise RuntimeError("a removal goes unnoticed")
    return False


def main() -> int:
    names = [form.format(piece) for piece in PIECES for form in ("{}a", "a{}b", "a{}")]
    paths = [(name, "i") for name in names] + [(".", name) for name in names if '"' not in name]
    failures = 0
    for folder, name in paths:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            try:
                if is_refused(folder, name) and (folder in ORDINARY or name in ORDINARY):
                    raise RuntimeError("it is refused")
            except RuntimeError as failure:
                print(f"{folder + '/' + name!r}: {failure}")
                failures += 1
    return failures > 0


if not shutil.which(TOOL):
    print(f"skipped: needs {TOOL}")
    sys.exit(77)
TOOL_FILE, TOOL_TEXT = BUILD_FILES[TOOL]
# Otherwise a make that runs the tests would pass on its options.
os.environ.pop("MAKEFLAGS", None)
sys.exit(main())
