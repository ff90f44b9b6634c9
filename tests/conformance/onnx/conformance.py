"""Runs ONNX's backend tests in one context. Fails on any wrong answer, and on any test of
passing.txt that does not pass. FRAGKIT_TEST_SCALE and FRAGKIT_TEST_SHARE choose a part of them."""
import argparse
import os
import sys

from common import (CONTEXTS, DATA, SUITES, Context, onnx_run, read_pinned, require_data,
                    require_onnx_run, write_pinned)


def left_out_tests(names: list[str]) -> set[str]:
    """Those outside this run's share, which is spread as by takes_case in tests/support."""
    scale = float(os.environ.get("FRAGKIT_TEST_SCALE", 1))
    start = scale * float(os.environ.get("FRAGKIT_TEST_SHARE", 0))
    return {name for n, name in enumerate(names) if (n * 0.6180339887498949 - start) % 1 >= scale}


def run_tests(target: str, names: list[str]) -> dict[str, str]:
    """The verdict on each test, by its name."""
    run = onnx_run("--target", target, "--test", *(DATA / name for name in names))
    lines, finished, summary = run.stdout.partition("\n\n")
    if not finished or run.returncode not in (0, 1):
        sys.exit(f"{lines[-500:]}\n{run.stderr}onnx-run stopped with status {run.returncode}")
    print(summary, end="")
    return {name: verdict for name, _, verdict in (at.partition(": ") for at in lines.split("\n"))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("context", choices=CONTEXTS)
    parser.add_argument("--pin", action="store_true", help="add the tests that now pass")
    parser.add_argument("--only-target", action="store_true",
                        help="for a driver that gives no lesser context on request")
    options = parser.parse_args()
    context = CONTEXTS[options.context]
    require_data()
    require_onnx_run(Context(context.title, context.target) if options.only_target else context)

    names = sorted(f"{suite}/{model.parent.name}"
                   for suite in SUITES for model in (DATA / suite).glob("*/model.onnx"))
    left_out = left_out_tests(names)
    verdicts = run_tests(context.target, [name for name in names if name not in left_out])
    passing = {name for name, verdict in verdicts.items() if verdict == "pass"}
    wrong = {name for name, verdict in verdicts.items() if verdict.startswith("WRONG")}
    pinned = read_pinned()
    failures = wrong | (pinned[options.context] - passing - left_out)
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
