"""The source's layers, judged by the symbols that each object file takes from the others.

Usage: structure.py NM COMPILE_COMMANDS
"""
import json
import re
import shlex
import subprocess
import sys
import unittest
from collections import Counter, defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3] / "src"
COMPILER = ("glsl", "link", "codegen", "passes", "generate")
PLATFORM = {"platform", "platform/posix", "platform/windows"}
RECURSIVE_FOLDERS = {"glsl/parse", "glsl/preprocess"}
MOST_RECURSIVE_FILES = 8
MOST_FILES_IN_A_FOLDER = 20

Uses = dict[str, set[str]]


def read_uses(nm: str, compile_commands: str) -> Uses:
    """For each file under src, the others that define a symbol which it needs."""
    owners, needs = {}, {}
    for entry in json.loads(Path(compile_commands).read_text()):
        source = Path(entry["file"]).resolve()
        if not source.is_relative_to(SOURCE):
            continue
        file = source.relative_to(SOURCE).as_posix()
        command = shlex.split(entry["command"])
        listing = subprocess.run([nm, "-gP", command[command.index("-o") + 1]], check=True,
                                 cwd=entry["directory"], capture_output=True, text=True).stdout
        symbols = [line.split()[:2] for line in listing.splitlines()]
        owners.update({name: file for name, kind in symbols if kind != "U"})
        needs[file] = [name for name, kind in symbols if kind == "U"]
    return {file: {owners[name] for name in names if name in owners}
            for file, names in needs.items()}


def reached(uses: Uses, start: str) -> set[str]:
    found: set[str] = set()
    pending = [start]
    while pending:
        new = uses[pending.pop()] - found
        found |= new
        pending += new
    return found


def circles(uses: Uses) -> list[tuple[str, ...]]:
    reach = {name: reached(uses, name) for name in uses}
    return sorted({tuple(sorted(other for other in reach[name] if name in reach[other]))
                   for name in uses if name in reach[name]})


def folder_of(file: str) -> str:
    return file.rpartition("/")[0]


def is_within(file: str, folders: tuple[str, ...]) -> bool:
    return any(file.startswith(folder + "/") for folder in folders)


class Structure(unittest.TestCase):
    maxDiff = None
    uses: Uses

    @classmethod
    def setUpClass(cls) -> None:
        cls.uses = read_uses(*sys.argv[1:])

    def assert_apart(self, users: tuple[str, ...], unused: tuple[str, ...]) -> None:
        files = [file for file in self.uses if is_within(file, users)]
        self.assertTrue(files)
        self.assertEqual([(file, other) for file in files for other in reached(self.uses, file)
                          if is_within(other, unused)], [])

    def test_no_folders_form_a_circle(self) -> None:
        folders: Uses = defaultdict(set)
        for file, others in self.uses.items():
            folders[folder_of(file)] |= set(map(folder_of, others)) - {folder_of(file)}
        self.assertEqual(circles(folders), [])

    def test_only_the_parser_and_the_preprocessor_recurse_through_files(self) -> None:
        found = circles(self.uses)
        self.assertEqual({folder_of(file) for circle in found for file in circle},
                         RECURSIVE_FOLDERS, found)
        self.assertLessEqual(max(map(len, found)), MOST_RECURSIVE_FILES, found)

    def test_gl_knows_nothing_of_the_compiler(self) -> None:
        self.assert_apart(("gl",), COMPILER)

    def test_generating_and_planning_make_no_gl_call(self) -> None:
        self.assert_apart((*COMPILER, "graph/plan", "ops", "embed"), ("gl",))

    def test_the_platform_layer_uses_no_other(self) -> None:
        self.assert_apart(("platform",), tuple(set(map(folder_of, self.uses)) - PLATFORM))

    def test_only_the_platform_layer_knows_the_system(self) -> None:
        mention = re.compile(r"\b(_WIN32|__APPLE__|__ANDROID__|__linux__|__MINGW32__)\b|"
                             r"<(sys/\w+|unistd|dlfcn|dirent|fcntl|signal|strings|time|windows)\.h")
        folders = {path.parent.relative_to(SOURCE).as_posix() for path in SOURCE.rglob("*.[ch]")
                   if mention.search(path.read_text())}
        self.assertEqual(folders, PLATFORM)

    def test_the_self_test_calls_only_folders_with_public_functions(self) -> None:
        used = {other for file, others in self.uses.items() if is_within(file, ("selftest",))
                for other in others}
        self.assertTrue(used)
        self.assertEqual([other for other in used if not is_within(
            other, ("selftest", "runtime", "graph", "ops", "layout"))], [])

    def test_no_folder_is_crowded(self) -> None:
        counts = Counter(path.parent for path in SOURCE.rglob("*.c"))
        self.assertEqual([folder for folder in counts if counts[folder] > MOST_FILES_IN_A_FOLDER],
                         [])

    def test_a_type_name_has_one_meaning(self) -> None:
        definition = re.compile(r"^(?:\} |typedef (?:struct|enum|union) .*\} )(\w+);", re.MULTILINE)
        counts = Counter(name for path in SOURCE.rglob("*.[ch]")
                         for name in definition.findall(path.read_text()))
        self.assertIn("Module", counts)
        self.assertEqual([name for name in counts if counts[name] > 1], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
