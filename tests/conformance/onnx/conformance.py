"""Runs ONNX's backend tests in one context. Fails on any wrong answer, and on any test of
passing.txt that does not pass."""
import argparse
import sys

from common import (CONTEXTS, DATA, SUITES, onnx_run, read_pinned, require_data, require_onnx_run,
                    write_pinned)


def run_suites(target: str) -> dict[str, str]:
    """The verdict on each test, by its name."""
    run = onnx_run("--target", target, "--test", *(DATA / suite for suite in SUITES))
    lines, finished, summary = run.stdout.partition("\n\n")
    if not finished or run.returncode not in (0, 1):
        sys.exit(f"{lines[-500:]}\n{run.stderr}onnx-run stopped with status {run.returncode}")
    print(summary, end="")
    return {name: verdict for name, _, verdict in (at.partition(": ") for at in lines.split("\n"))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("context", choices=CONTEXTS)
    parser.add_argument("--pin", action="store_true", help="add the tests that now pass")
    options = parser.parse_args()
    require_data()
    require_onnx_run(CONTEXTS[options.context])

    verdicts = run_suites(CONTEXTS[options.context].target)
    passing = {name for name, verdict in verdicts.items() if verdict == "pass"}
    wrong = {name for name, verdict in verdicts.items() if verdict.startswith("WRONG")}
    pinned = read_pinned()
    failures = wrong | (pinned[options.context] - passing)
    for name in sorted(failures):
        print(f"{name}: {verdicts.get(name, 'there is no such test')}")

    new = passing - pinned[options.context]
    if options.pin:
        pinned[options.context] |= new
        write_pinned(pinned)
    elif new:
        print(f"{len(new)} tests pass, but are not pinned; --pin adds them")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
