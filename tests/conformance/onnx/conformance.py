"""Runs ONNX's backend tests in one context. Fails on any wrong answer, and on any pinned test that
does not pass. FRAGKIT_TEST_SCALE and FRAGKIT_TEST_SHARE choose a part of them."""
import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from common import (CONTEXTS, PINNED_CONTEXTS, Context, Release, latest_release, old_release,
                    require_context, run_tests)

# What a refusal may say. Any other is a fault that ends in an error.
NAMED = "not supported|float64 value .* is beyond the range of float32"


def left_out_tests(names: list[str]) -> set[str]:
    """Those outside this run's share, which is spread as by takes_case in tests/support."""
    scale = float(os.environ.get("FRAGKIT_TEST_SCALE", 1))
    start = scale * float(os.environ.get("FRAGKIT_TEST_SHARE", 0))
    return {name for n, name in enumerate(names) if (n * 0.6180339887498949 - start) % 1 >= scale}


def folder_of(release: Release, name: str, scratch: Path) -> Path:
    if release.version != "1.21":
        return release.data / name
    from errata import corrected  # It needs that release's Python.

    return corrected(release.data / name, scratch / name)


def passes(release: Release, key: str, pins: bool) -> bool:
    print(f"ONNX {release.version}")
    names = release.tests()
    left_out = left_out_tests(names)
    with tempfile.TemporaryDirectory() as scratch:
        verdicts = run_tests(CONTEXTS[key], [folder_of(release, name, Path(scratch))
                                             for name in names if name not in left_out])
    passing = {name for name, verdict in verdicts.items() if verdict == "pass"}
    wrong = {name for name, verdict in verdicts.items() if verdict.startswith("WRONG")}
    unnamed = {name for name, verdict in verdicts.items()
               if verdict.startswith("refused") and not re.search(NAMED, verdict)}
    pinned = release.read_pinned()
    failures = wrong | unnamed | (pinned[key] - passing - left_out)
    for name in sorted(failures):
        print(f"{name}: {verdicts.get(name, 'there is no such test')}")

    new = passing - pinned[key]
    if pins:
        pinned[key] |= new
        release.write_pinned(pinned)
    elif new:
        print(f"{len(new)} tests pass, but are not pinned; --pin adds them")
    return not failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("context", choices=PINNED_CONTEXTS)
    parser.add_argument("--both", action="store_true",
                        help="add the tests of this Python's own onnx to Debian's")
    parser.add_argument("--pin", action="store_true", help="add the tests that now pass")
    parser.add_argument("--only-target", action="store_true",
                        help="for a driver that gives no lesser context on request")
    options = parser.parse_args()
    context = CONTEXTS[options.context]
    releases = [old_release(), latest_release()] if options.both else [old_release()]
    require_context(Context(context.title, context.target) if options.only_target else context)
    results = [passes(release, options.context, options.pin) for release in releases]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
