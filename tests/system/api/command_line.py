"""Usage: command_line.py FRAGKIT

Holds the command to record/command.txt. What --help lists is compared with it, and each command
is run with all of its options.
"""

import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from record import ROOT, SKIPPED, Item, Record, found, output_of, run

FILES = {
    "kernel.glsl": '#include "one.glsl"\nuniform float k;\n'
                   "float process() { return twice(A()) * k + ONE + BIAS; }\n",
    "library.glsl": "float twice(float x) { return 2.0 * x; }\n",
    "shaders/one.glsl": "const float ONE = 1.0;\n",
}
NEED_A_DEVICE = ("run", "op", "model", "info", "selftest")


def options(help_text: str) -> Iterator[Item]:
    for option, value in re.findall(r"^  (--?[A-Za-z][-\w]*)( \S)?", help_text, flags=re.M):
        yield found(option, "A VALUE THAT WORKS" if value else "")


def choices(help_text: str) -> Iterator[Item]:
    for option, words in re.findall(r"^  (--\w+) \w+ +((?:\S+, )+\S+ or \S+)$", help_text, re.M):
        for word in re.split(", | or ", words):
            yield found(f"{option} {word}")


def main() -> None:
    fragkit = sys.argv[1]
    record = Record("command.txt")
    overview = output_of([fragkit, "--help"])
    record.compare("commands", (found(name, "ITS OPERAND") for name in
                                re.findall(r"^  fragkit ([a-z]+) ", overview, flags=re.M)))
    record.compare("choices", choices(output_of([fragkit, "gen", "--help"])))
    has_device = run([fragkit, "info"]).returncode != 1

    with tempfile.TemporaryDirectory() as folder:
        def expect_success(item: Item, arguments: str) -> None:
            result = run([fragkit, *shlex.split(arguments)], folder, "float process() {}")
            if result.returncode:
                record.broken(item, f"fragkit {arguments}\n{result.stderr}")

        Path(folder, "shaders").mkdir()
        Path(folder, "set/test_data_set_0").mkdir(parents=True)
        for name in "model.onnx", "set/model.onnx":
            shutil.copyfile(ROOT / "samples/models/hues.onnx", Path(folder, name))
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        for command in record.sections["commands"]:
            record.compare(command.name, options(output_of([fragkit, command.name, "--help"])))
            words = [f"{item.name} {item.detail}"
                     for item in [command, *record.sections[command.name]]]
            is_apart = command.name == "model"
            for line in [f"model {word}" for word in words[1:]] if is_apart else [" ".join(words)]:
                if has_device or command.name not in NEED_A_DEVICE:
                    expect_success(command, line)
        for item in record.sections["choices"]:
            expect_success(item, f"gen - --in A=2,2,3 {item.name}")
        for item in record.sections["spellings"]:
            expect_success(item, item.name)
    if not has_device and not record.faults:
        print(f"skipped: there is no device for {', '.join(NEED_A_DEVICE)}")
        sys.exit(SKIPPED)
    record.finish()


if __name__ == "__main__":
    main()
