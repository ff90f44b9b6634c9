"""Checks the generated part of docs/operators.md against the code and the pinned tests."""
import argparse
import difflib
import subprocess
import sys
from collections.abc import Iterable

import onnx
from common import BUILD, CONTEXTS, PINNED_CONTEXTS, ROOT, Release, latest_release, old_release

PAGE = ROOT / "docs" / "operators.md"
START, END = "<!-- tests/conformance/onnx/table.py writes from here -->\n", "<!-- to here -->\n"


def markdown(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(cells) + " |\n" for cells in lines)


def operators_of_tests(release: Release) -> dict[str, set[str]]:
    graphs = {name: onnx.load(release.data / name / "model.onnx").graph for name in release.tests()}
    return {name: {node.op_type for node in graph.node} for name, graph in graphs.items()}


def suite_rows(release: Release) -> Iterable[list[str]]:
    pinned = release.read_pinned()
    for suite in release.suites:
        tests = {name for name in release.tests() if name.startswith(suite)}
        yield [release.version, f"`{suite}`", str(len(tests)),
               *(str(len(tests & passing)) for passing in pinned.values())]


def input_names(operator: str, opset: int, bits: int) -> str:
    if not onnx.defs.has(operator):
        return ", ".join(f"input {at}" for at in range(bits.bit_length()) if bits >> at & 1)
    inputs = onnx.defs.get_schema(operator, opset).inputs if bits else []
    return ", ".join(f"`{formal.name}`" for at, formal in enumerate(inputs) if bits >> at & 1)


def generate() -> str:
    release = latest_release()
    operators = operators_of_tests(release)
    passing = set.intersection(*release.read_pinned().values())
    suites = [*suite_rows(release), *suite_rows(old_release())]
    contexts = [CONTEXTS[key].title for key in PINNED_CONTEXTS]
    rows = []
    lister = BUILD / "tests" / "bin" / "list-operators"
    if not lister.exists():
        sys.exit(f"{lister} is not built; scripts/test builds it")
    listing = subprocess.check_output([lister], text=True)
    for line in listing.splitlines():
        operator, first, last, bits, note = line.split("\t")
        tests = {name for name, used in operators.items() if used == {operator}}
        constants = input_names(operator, int(last), int(bits))
        count = f"{len(tests & passing)} of {len(tests)}" if tests else ""
        rows.append([operator, first, count, constants, note])
    return (
        markdown(["ONNX", "Suite", "Tests", *contexts], suites)
        + f"\nThere are {len(rows)} operators, besides If, Loop and Scan, which only a model has. "
        + f"The tests of one are those of ONNX {release.version}\nthat use no other, "
        + "and pass in all three contexts.\n\n"
        + markdown(["Operator", "From opset", "Tests", "Constant inputs", "Notes"], rows)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="bring the page up to date")
    options = parser.parse_args()

    page = PAGE.read_text()
    fresh = page[: page.index(START)] + START + "\n" + generate() + "\n" + page[page.index(END):]
    if options.write:
        PAGE.write_text(fresh)
    elif page != fresh:
        sys.stdout.writelines(difflib.unified_diff(page.splitlines(True), fresh.splitlines(True)))
        sys.exit("docs/operators.md is stale; run: "
                 "build-onnx/oracle/bin/python tests/conformance/onnx/table.py --write")


if __name__ == "__main__":
    main()
