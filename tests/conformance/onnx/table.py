"""Checks the generated part of docs/operators.md against the code and the pinned tests."""
import argparse
import difflib
import subprocess
import sys
from collections.abc import Iterable

from common import BUILD, CONTEXTS, DATA, ROOT, SUITES, read_pinned, require_data, skip

try:
    import onnx
except ImportError:
    skip("Python has no module onnx (Debian: python3-onnx)")

PAGE = ROOT / "docs" / "operators.md"
START, END = "<!-- tests/conformance/onnx/table.py writes from here -->\n", "<!-- to here -->\n"
COUNT_HEADINGS = ["Tests", *(context.title for context in CONTEXTS.values())]


def markdown(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(cells) + " |\n" for cells in lines)


def operators_of_tests() -> dict[str, set[str]]:
    models = (path for suite in SUITES for path in (DATA / suite).glob("*/model.onnx"))
    return {
        str(path.parent.relative_to(DATA)): {node.op_type for node in onnx.load(path).graph.node}
        for path in models
    }


def counts(tests: set[str], pinned: dict[str, set[str]]) -> list[str]:
    return [str(len(tests)), *(str(len(tests & pinned[context])) for context in CONTEXTS)]


def input_names(operator: str, opset: int, bits: int) -> str:
    inputs = onnx.defs.get_schema(operator, opset).inputs if bits else []
    return ", ".join(f"`{formal.name}`" for at, formal in enumerate(inputs) if bits >> at & 1)


def generate() -> str:
    pinned, operators = read_pinned(), operators_of_tests()
    suites = [
        [f"`{suite}`", *counts({name for name in operators if name.startswith(suite)}, pinned)]
        for suite in SUITES
    ]
    rows = []
    lister = BUILD / "tests" / "bin" / "list-operators"
    if not lister.exists():
        sys.exit(f"{lister} is not built; scripts/test builds it")
    listing = subprocess.check_output([lister], text=True)
    for line in listing.splitlines():
        operator, first, last, bits, note = line.split("\t")
        tests = {name for name, used in operators.items() if used == {operator}}
        constants = input_names(operator, int(last), int(bits))
        rows.append([operator, f"{first} to {last}", *counts(tests, pinned), constants, note])
    return (
        markdown(["Suite", *COUNT_HEADINGS], suites)
        + f"\nThere are {len(rows)} operators. The tests of one are those that use no other.\n\n"
        + markdown(["Operator", "Opsets", *COUNT_HEADINGS, "Constant inputs", "Notes"], rows)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="bring the page up to date")
    options = parser.parse_args()
    require_data()

    page = PAGE.read_text()
    fresh = page[: page.index(START)] + START + "\n" + generate() + "\n" + page[page.index(END):]
    if options.write:
        PAGE.write_text(fresh)
    elif page != fresh:
        sys.stdout.writelines(difflib.unified_diff(page.splitlines(True), fresh.splitlines(True)))
        sys.exit("docs/operators.md is stale; run: "
                 "/usr/bin/python3 tests/conformance/onnx/table.py --write")


if __name__ == "__main__":
    main()
