"""Seeded random graphs against ONNX Runtime. Each begins with one of the makers in makers/, and
may go on with another that reads its result. A refusal fails, as a wrong answer does."""
import argparse
import importlib
import shutil
import sys
import zlib
from collections import defaultdict
from pathlib import Path

import onnx
from common import BUILD, CONTEXTS, HERE, require_context, run_tests
from graphs import MAKERS, Graph, write_data_set


def make(name: str, seed: int, chains: bool) -> Graph:
    first, opsets = MAKERS[name]
    graph = Graph([zlib.crc32(name.encode()), seed], 0)
    graph.opset = graph.choose(*opsets)
    first(graph)
    others = [other for other, its_opsets in MAKERS.values() if graph.opset in its_opsets]
    if not chains or graph.by_reference or graph.chance(0.6):
        return graph
    graph.choose(*others)(graph)
    # What ONNX's own evaluator makes of the first is not known.
    return make(name, seed, False) if graph.by_reference else graph


def write(folder: Path, graph: Graph) -> None:
    write_data_set(folder, 0, list(graph.feeds.values()), graph.evaluate())
    onnx.save(graph.model(), str(folder / "model.onnx"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("context", choices=CONTEXTS)
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 2), metavar=("FIRST", "END"))
    parser.add_argument("--only", nargs="+", help="makers, by the starts of their names")
    options = parser.parse_args()
    context = CONTEXTS[options.context]
    require_context(context)
    for file in sorted((HERE / "makers").glob("*.py")):
        importlib.import_module(f"makers.{file.stem}")

    root = BUILD / "tests" / "onnx-random" / options.context
    shutil.rmtree(root, ignore_errors=True)
    folders = defaultdict(list)
    for name in MAKERS:
        if options.only and not name.startswith(tuple(options.only)):
            continue
        for seed in range(*options.seeds):
            try:
                graph = make(name, seed, chains=True)
                write(root / f"{name}_{seed}", graph)
            except Exception as error:
                sys.exit(f"{name}_{seed}: the oracle fails: {error}")
            folders[graph.tolerance].append(root / f"{name}_{seed}")

    verdicts: dict[str, str] = {}
    for tolerance, group in folders.items():
        verdicts |= run_tests(context, group, "--tolerance", tolerance)
    failures = {name: text for name, text in verdicts.items() if not text.startswith("pass")}
    for name, text in failures.items():
        print(f"{root.parent / name}: {text}")
    print(f"{len(verdicts) - len(failures)} of {len(verdicts)} graphs agree")
    sys.exit(1 if failures or not verdicts else 0)


if __name__ == "__main__":
    main()
