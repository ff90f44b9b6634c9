"""Usage: build_system.py FRAGKIT CMAKE [ARGUMENT]...

Holds the build to record/build.txt. It configures the project with a user's code added, reads what
CMake defined from its trace and its cache, and builds the user's embedded shaders.
"""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from record import ROOT, Item, Record, found, output_of

# The installation has these too.
PUBLIC_MODULES = ("FragkitEmbed.cmake",)


def write_user(record: Record, folder: Path) -> None:
    def details(section: str) -> str:
        return " ".join(item.detail for item in record.sections[section])

    keywords = " ".join(f"{item.name} {item.detail}" for item in record.sections["fragkit_embed"])
    (folder / "shaders").mkdir()
    (folder / "shaders" / "blur.glsl").write_text("void main() {}\n")
    (folder / "user.c").write_text(f'#include "embedded.h"\n'
                                   f"void use(void) {{ {details('embedded C')} }}\n")
    (folder / "user.cmake").write_text(f"""
        function(add_user)
          add_library(user OBJECT "{folder}/user.c")
          target_compile_options(user PRIVATE -Werror)
          fragkit_embed(user "{folder}/shaders" {keywords})
        endfunction()
        cmake_language(DEFER CALL add_user)""")


def definitions(trace: Path) -> Iterator[tuple[str, Item]]:
    """Each with the section that it belongs in."""
    for line in trace.read_text().splitlines()[1:]:
        call = json.loads(line)
        command, arguments = call["cmd"], call["args"]
        is_public = Path(call["file"]).name in PUBLIC_MODULES
        if command in ("add_library", "add_executable") and "ALIAS" in arguments:
            yield "targets", found(arguments[0])
        elif is_public and command in ("function", "macro") and arguments[0][0] != "_":
            yield "functions", found(arguments[0])
        elif is_public and command == "cmake_parse_arguments":
            for keyword in ";".join(arguments[3:]).split(";"):
                yield "fragkit_embed", found(keyword)


def installed_targets(build: Path) -> list[Item]:
    text = "".join(path.read_text() for path in build.glob("CMakeFiles/Export/**/*-targets.cmake"))
    return [found(name) for name in re.findall(r"^add_\w+\((\S+) .*IMPORTED", text, flags=re.M)]


def main() -> None:
    fragkit, cmake, *arguments = sys.argv[1:]
    record = Record("build.txt")
    with tempfile.TemporaryDirectory() as name:
        folder, build = Path(name), Path(name, "build")
        write_user(record, folder)
        output_of([cmake, "-S", ROOT, "-B", build, *arguments, "-DFRAGKIT_DEVELOPMENT=OFF",
                   f"-DFRAGKIT_HOST_COMMAND={fragkit}",
                   f"-DCMAKE_PROJECT_fragkit_INCLUDE={folder}/user.cmake",
                   "--trace-expand", "--trace-format=json-v1", f"--trace-redirect={folder}/trace"])
        defined = list(definitions(folder / "trace"))
        for section in ("targets", "functions", "fragkit_embed"):
            record.compare(section, (item for place, item in defined if place == section))
        record.compare("targets", installed_targets(build))
        record.compare("pkg-config", (found(path.stem) for path in build.glob("*.pc")))
        cache = (build / "CMakeCache.txt").read_text()
        record.compare("options", (found(option) for option in re.findall(
            r"^(FRAGKIT_\w+|BUILD_SHARED_LIBS):BOOL=", cache, flags=re.M)))

        output_of([cmake, "--build", build, "--target", "user"])
        if (build / "bin" / "fragkit").exists():
            record.broken(record.sections["variables"][0], "the command was built all the same")
    record.finish()


if __name__ == "__main__":
    main()
