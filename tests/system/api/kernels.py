"""Usage: kernels.py FRAGKIT LIST_BUILT_INS

Holds the kernel language to record/kernels.txt, by generating a shader from each of its lines.
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from record import ROOT, Item, Record, found, output_of, run

LOCALS = "int i; float f; vec2 uv; vec4 texel; int m[2], n[2];"
TENSORS = ["--in", "A=4,4", "--in", "P=4,4:packed"]


def annotations() -> Iterator[Item]:
    """The parser has no table of them."""
    for path in (ROOT / "src" / "glsl").rglob("*.c"):
        for name in re.findall(r'fk_accept_annotation\([^,()]+, "(\w+)"\)', path.read_text()):
            yield found(f"@{name}", "A KERNEL THAT USES IT")


def main() -> None:
    fragkit, list_built_ins = sys.argv[1:]
    record = Record("kernels.txt")
    record.compare("built-ins", (found(name, "STATEMENTS THAT USE IT")
                                 for name in output_of([list_built_ins]).split()))
    record.compare("annotations", annotations())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "one.glsl").write_text("const float ONE = 1.0;\n")
        for section, items in record.sections.items():
            for item in items:
                kernel = item.detail.replace("\\n", "\n")
                if section == "built-ins":
                    kernel = f"void main() {{ {LOCALS} {kernel} }}"
                result = run([fragkit, "gen", "-", "-I", folder, *TENSORS], given=kernel)
                # A scatter is linked and checked before `gen` says that it cannot print one.
                is_scatter = item.name == "@scatter" and "takes several shaders" in result.stderr
                if result.returncode and not is_scatter:
                    record.broken(item, result.stderr)
    record.finish()


if __name__ == "__main__":
    main()
