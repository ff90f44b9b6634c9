"""What the benchmark's real models need of ONNX Runtime. tests/conformance/onnx must be on
PYTHONPATH. Each command prints JSON.

  oracle.py prepare FOLDER NAME...   Makes FOLDER/NAME, with the model, its inputs and its results
  oracle.py time BUDGET_MS OUT...    Times ONNX Runtime on the CPU, as time-model times fragkit
  oracle.py check OUT...             Fails unless the outputs there are right

OUT is a folder inside that of its model."""
import json
import shutil
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import models
import numpy as np
import onnxruntime
from common import CONTEXTS, locate_model
from graphs import Array

FEWEST_RUNS = 9
WAKE_WORDS = "oww_alexa", "oww_jarvis"


def prepare_model(folder: Path, trial: models.Trial) -> dict[str, Any]:
    """Of a wake word's runs, the last is a detection."""
    name = folder.name
    inputs = trial.runs[-1 if name in WAKE_WORDS else 0]
    shutil.rmtree(folder, ignore_errors=True)
    models.lay_out(folder, name, replace(trial, runs=[inputs]))
    for index, array in enumerate(inputs):
        np.save(folder / f"input_{index}.npy", array)
    (folder / "tolerance.txt").write_text(str(models.tolerance_of(folder, trial)))
    names, outputs = models.port_names(folder / "model.onnx")
    return {"inputs": [{"name": key, "shape": array.shape} for key, array in zip(names, inputs)],
            "outputs": outputs}


def prepare(folder: Path, names: list[str]) -> dict[str, Any]:
    """A model that is missing is left out. The tests' inputs cannot be made without the wake
    words."""
    trials = models.trials() if all(map(locate_model, WAKE_WORDS)) else {}
    if trials:
        trials["ocr_det"].runs = [[2 * models.writing(480, 640)]]
    return {"contexts": {key: context._asdict() for key, context in CONTEXTS.items()},
            "models": {name: prepare_model(folder / name, trials[name]) for name in names
                       if trials and locate_model(trials[name].source or name)}}


def save(out: Path, run: str, outputs: list[Array]) -> None:
    for index, array in enumerate(outputs):
        array.tofile(out / f"{run}_{index}.bin")


def time_on_cpu(out: Path, budget_ms: float) -> dict[str, float]:
    """With its defaults: every optimisation, and every core."""
    path = out.parent / "model.onnx"
    feeds = dict(zip(models.port_names(path)[0], models.load_set(out.parent, "input")))
    start = time.perf_counter()
    session = onnxruntime.InferenceSession(str(path))
    outputs = session.run(None, feeds)
    first_ms = 1e3 * (time.perf_counter() - start)
    save(out, "first", outputs)
    samples: list[float] = []
    end = time.perf_counter() + budget_ms / 1e3
    while len(samples) < FEWEST_RUNS or time.perf_counter() < end:
        start = time.perf_counter()
        outputs = session.run(None, feeds)
        samples.append(1e3 * (time.perf_counter() - start))
    save(out, "last", outputs)
    return {"first_ms": first_ms, "steady_ms": statistics.median_high(samples)}


def largest_error(name: str, found: list[Array], wanted: list[Array]) -> float:
    """As a part of an output's largest magnitude. NaN if an output holds one."""
    if name == "deimv2":
        return models.detection_error(found, wanted)
    return float(np.max([np.abs(np.float64(a) - b).max() / max(float(np.abs(b).max()), 1e-30)
                         for a, b in zip(found, wanted)]))


def check(out: Path) -> float:
    wanted = models.load_set(out.parent, "output")
    tolerance = float((out.parent / "tolerance.txt").read_text())
    errors = [largest_error(out.parent.name,
                            [np.fromfile(out / f"{run}_{index}.bin", b.dtype).reshape(b.shape)
                             for index, b in enumerate(wanted)], wanted)
              for run in ("first", "last")]
    if not np.max(errors) <= tolerance:
        sys.exit(f"{out}: wrong by {np.max(errors):.2g}, where {tolerance:.2g} is allowed")
    return max(errors)


def main() -> None:
    onnxruntime.set_default_logger_severity(3)
    result: object
    match sys.argv[1:]:
        case "prepare", folder, *names:
            result = prepare(Path(folder), names)
        case "time", budget_ms, *outs:
            result = [time_on_cpu(Path(out), float(budget_ms)) for out in outs]
        case "check", *outs:
            result = [check(Path(out)) for out in outs]
        case _:
            sys.exit(__doc__)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
