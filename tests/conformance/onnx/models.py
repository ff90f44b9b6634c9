"""Real trained models against ONNX Runtime, in one context. Those that scripts/onnx-data does not
fetch are read from the folder that FRAGKIT_MODELS_DIR names."""
import argparse
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from common import (BUILD, CONTEXTS, ROOT, Context, find_model, fragkit_model, require_context,
                    run_tests)
from graphs import Array, Feeds, onnx_type, open_onnx_runtime, write_data_set
from onnx import helper, numpy_helper, version_converter
from onnxruntime import quantization
from PIL import Image, ImageDraw

TOLERANCE = 1e-3  # as a part of an output's largest magnitude
HALF_TOLERANCE = 1e-2
STEPS = 50
RANDOM = np.random.default_rng(1)


def noise(least: float, most: float, *shape: int) -> Array:
    return RANDOM.uniform(least, most, shape).astype(np.float32)


def picture(least: float, most: float, height: int, width: int) -> Array:
    """Boxes of colour under a little noise, which excite a network as noise alone does not."""
    canvas = noise(0, 0.1, 1, 3, height, width)
    for _ in range(40):
        top, left = RANDOM.integers(height), RANDOM.integers(width)
        box = canvas[..., top:top + RANDOM.integers(3, height // 2),
                     left:left + RANDOM.integers(3, width // 3)]
        box[...] = 0.1 * box + noise(0, 0.9, 3, 1, 1)
    return least + (most - least) * canvas


def as_input(image: Any, least: float, most: float) -> Array:
    """Where a detector finds nothing, its scores are so low that the 1e-7 by which ONNX Runtime's
    Sigmoid is off outweighs the tolerance. So it is given something to find."""
    planes = np.float32(image).transpose(2, 0, 1)[None] / 255
    return least + (most - least) * planes


def people() -> Array:
    """At three sizes, in OpenCV's order of colours."""
    painted = Image.open(ROOT / "samples" / "faces" / "faces.png").convert("RGB")
    canvas = painted.crop((15, 0, 195, 160)).resize((360, 320)).crop((80, 0, 400, 320))
    canvas.paste(painted.crop((200, 30, 320, 170)), (200, 0))
    canvas.paste(painted.resize((120, 67)), (200, 200))
    return as_input(canvas, 0, 255)[:, ::-1].copy()


def writing(height: int, width: int) -> Array:
    canvas = Image.new("RGB", (width, height), "white")
    ImageDraw.Draw(canvas).text((4, 4), "Fragment shaders 2026\ncompute tensors", "black",
                                font_size=30 if height < 100 else 18)
    return as_input(canvas, -1, 1)


def voice(step: int, samples: int, rate: int = 16000) -> Array:
    """Harmonics of a gliding pitch, in syllables."""
    time = (step * samples + np.arange(samples)) / rate
    phase = 2 * np.pi * (140 * time + 4 * np.sin(9 * time))
    sound = sum(np.sin(k * phase) / k for k in range(1, 20)) * np.maximum(0, np.sin(13 * time))
    return (0.2 * sound + noise(-0.01, 0.01, samples)).astype(np.float32)[None]


def zeros(*shape: int) -> Array:
    return np.zeros(shape, np.float32)


def wake_words(name: str) -> list[list[Array]]:
    """Features that climb to a sure detection, and so through both branches of a model that has
    two. ONNX Runtime's Sigmoid is good to only 1e-7, so the least scores are left out."""
    run, (key,) = open_onnx_runtime(find_model(name)), port_names(find_model(name))[0]
    features, score, kept = noise(-10, 10, 1, 16, 96), 0.0, 1e-3
    runs: list[list[Array]] = []
    for _ in range(5000):
        tried = np.clip(features + noise(-3, 3, 1, 16, 96), -60, 60)
        new = float(run({key: tried})[0].item())
        if new >= score or new > 0.5:
            features, score = tried, new
        if score > min(2 * kept, 0.9) and len(runs) < 12:
            runs.append([features])
            kept = score
    assert kept > 0.5, name
    return runs


@dataclass
class Trial:
    """A model and its runs in one process. A run's inputs are in the model's order."""

    runs: list[list[Array]]
    is_small: bool = False  # enough for a device without float textures
    feeds: dict[int, int] = field(default_factory=dict)  # the input that an output is next
    tolerance: float = TOLERANCE
    source: str = ""  # the model that `convert` makes this one of
    convert: Callable[[Path, Path], None] | None = None


def to_opset_21_with_external_data(source: Path, path: Path) -> None:
    model = version_converter.convert_version(onnx.load(source), 21)
    onnx.save(model, path, save_as_external_data=True, location="weights.bin", size_threshold=64)


class Pictures(quantization.CalibrationDataReader):
    def __init__(self) -> None:
        self.rest = iter([{"input": people()}, {"input": picture(0, 255, 320, 320)}])

    def get_next(self) -> Feeds | None:
        return next(self.rest, None)


def quantise_statically(source: Path, path: Path) -> None:
    model = version_converter.convert_version(onnx.load(source), 13)
    quantization.quantize_static(model, path, Pictures(), per_channel=True)


def trials() -> dict[str, Trial]:
    rate, state = np.array(16000), zeros(2, 1, 128)
    features = wake_words("oww_alexa")
    faces = [[people()]]
    caches = [zeros(2, 1, 16, 16, 33), zeros(2, 3, 1, 1, 16), zeros(2, 1, 33, 16)]
    spectra = [np.fft.rfft(voice(step, 512)[0]) for step in range(STEPS)]
    return {
        "ultraface": Trial([[picture(-1, 1, 240, 320)]], is_small=True),
        "yunet": Trial(faces),
        "fastestdet": Trial([[picture(0, 1, 352, 352)]]),
        "deimv2": Trial([[picture(0, 1, 320, 320), np.array([[320, 320]])]]),
        "gtcrn": Trial([[np.float32([z.real, z.imag]).T.reshape(1, 257, 1, 2), *caches]
                        for z in spectra], True, {1: 1, 2: 2, 3: 3}),
        "silero_op18": Trial([[voice(step, 576), rate, state] for step in range(STEPS)], True,
                             {1: 2}),
        "silero_v6": Trial([[voice(step, 576), state, rate] for step in range(STEPS)]
                           + [[voice(0, 288, 8000), state, np.array(8000)]], True, {1: 1}),
        "squeezenet_fp16": Trial([[picture(-117, 138, 224, 224).astype(np.float16)]],
                                 tolerance=HALF_TOLERANCE),
        "ocr_det": Trial([[2 * writing(160, 224)]]),
        "ocr_rec": Trial([[writing(48, width)] for width in (320, 48, 131, 200, 77)]),
        "ocr_cls": Trial([[picture(-1, 1, 48, 192)]], is_small=True),
        "oww_mel": Trial([[np.round(20000 * voice(0, 1760))]], is_small=True),
        "oww_embed": Trial([[noise(4, 12, 1, 76, 32, 1)]], is_small=True),
        "oww_alexa": Trial(features, is_small=True),
        "oww_jarvis": Trial(wake_words("oww_jarvis"), is_small=True),
        "yunet_opset21": Trial(faces, source="yunet", convert=to_opset_21_with_external_data),
        "yunet_int8": Trial(faces, True, source="yunet", convert=quantise_statically),
        "oww_alexa_int8": Trial(features, True, source="oww_alexa",
                                convert=quantization.quantize_dynamic),
    }


def port_names(path: Path) -> tuple[list[str], list[str]]:
    graph = onnx.load(path, load_external_data=False).graph
    weights = {weight.name for weight in graph.initializer}
    return ([value.name for value in graph.input if value.name not in weights],
            [value.name for value in graph.output])


def lay_out(folder: Path, name: str, trial: Trial) -> None:
    """As one of ONNX's tests, whose data sets are the runs."""
    folder.mkdir(parents=True)
    (trial.convert or shutil.copyfile)(find_model(trial.source or name), folder / "model.onnx")
    names = port_names(folder / "model.onnx")[0]
    run = open_onnx_runtime(folder / "model.onnx")
    outputs: list[Array] = []
    for number, inputs in enumerate(trial.runs):
        fed = list(inputs)
        for output, place in trial.feeds.items() if outputs else ():
            fed[place] = outputs[output]
        outputs = run(dict(zip(names, fed)))
        write_data_set(folder, number, inputs, outputs)


def load_set(folder: Path, role: str) -> list[Array]:
    paths = sorted(folder.glob(f"test_data_set_*/{role}_*.pb"),
                   key=lambda path: (path.parent, len(path.name), path.name))
    return [numpy_helper.to_array(onnx.load_tensor(path)) for path in paths]


def run_to_files(context: Context, folder: Path, inputs: list[Path], outputs: list[Path]) -> str:
    """Gives the error, if there is one."""
    return fragkit_model(folder / "model.onnx", *inputs, "--target", context.target,
                         *(f"--out={path}" for path in outputs)).stderr


def detection_error(found: list[Array], wanted: list[Array]) -> float:
    """Those whose scores tie may come in any order, and at the end of the list be others."""
    labels, boxes, scores = (array[0] for array in found)
    its_labels, its_boxes, its_scores = (array[0] for array in wanted)
    margin = TOLERANCE * its_scores.max()
    errors = np.maximum(np.abs(boxes[:, None] - its_boxes).max(2) / np.abs(its_boxes).max(),
                        np.abs(scores[:, None] - its_scores) / its_scores.max())
    nearest = np.where(labels[:, None] == its_labels, errors, np.inf).min(0)
    return float(max(nearest[its_scores > its_scores[-1] + margin].max(),
                     np.abs(scores - its_scores).max() / its_scores.max()))


def judge_detections(context: Context, folder: Path) -> str:
    paths = [folder / f"{name}.npy" for name in port_names(folder / "model.onnx")[1]]
    if failure := run_to_files(context, folder, sorted(folder.glob("*/input_*.pb")), paths):
        return failure
    error = detection_error([np.load(path) for path in paths], load_set(folder, "output"))
    return f"{'pass' if error <= TOLERANCE else 'WRONG'}; the largest error is {error:.2g}"


def one_step_explains(folder: Path) -> float:
    """How far ONNX Runtime's own results move once rounding goes the other way: with one input in
    a thousand off by a step of 8 bits. As a part of an output's largest magnitude."""
    name = port_names(folder / "model.onnx")[0][0]
    run = open_onnx_runtime(folder / "model.onnx")
    largest = 0.0
    for given in load_set(folder, "input"):
        nudges = RANDOM.choice([-1, 0, 1], given.shape, p=[0.0005, 0.999, 0.0005])
        nudged = (given + nudges * np.ptp(given) / 255).astype(np.float32)
        for a, b in zip(run({name: given}), run({name: nudged})):
            largest = max(largest, np.abs(a - b).max() / max(np.abs(a).max(), 1e-30))
    return float(largest)


def judge_layers(context: Context, folder: Path) -> str:
    """One step in an early layer grows. So this cuts the model at each QuantizeLinear, and gives
    each part ONNX Runtime's input: then no value may be off by more than a step."""
    model = onnx.load(folder / "model.onnx")
    graph = model.graph
    cuts = [node.output[0] for node in graph.node if node.op_type == "QuantizeLinear"]
    del graph.output[:]
    graph.output.extend(map(helper.make_empty_tensor_value_info, cuts))
    given = load_set(folder, "input")
    wanted = open_onnx_runtime(model)({graph.input[0].name: given[0]})
    for node in graph.node:
        node.input[:] = [f"{name} again" if name in cuts else name for name in node.input]
    graph.input.extend(helper.make_tensor_value_info(f"{name} again", onnx_type(array.dtype),
                                                     array.shape)
                       for name, array in zip(cuts, wanted))
    write_data_set(folder / "layers", 0, given + wanted, [])
    onnx.save(model, folder / "layers" / "model.onnx")
    inputs = [folder / "layers" / "test_data_set_0" / f"input_{i}.pb"
              for i in range(len(graph.input))]
    paths = [folder / "layers" / f"{i}.npy" for i in range(len(cuts))]
    if failure := run_to_files(context, folder / "layers", inputs, paths):
        return failure
    steps = np.concatenate([np.abs(np.load(path) - array).ravel()
                            for path, array in zip(paths, wanted)])
    agrees = steps.max() <= 1 and steps.mean() < 1e-4
    return (f"{'pass' if agrees else 'WRONG'}; by layers, {np.count_nonzero(steps)} of "
            f"{steps.size} values differ, by at most {steps.max()} step")


def tolerance_of(folder: Path, trial: Trial) -> float:
    is_quantised = folder.name.endswith("_int8")
    return max(trial.tolerance, one_step_explains(folder)) if is_quantised else trial.tolerance


def judge(context: Context, folder: Path, trial: Trial) -> str:
    if folder.name == "deimv2":
        return judge_detections(context, folder)
    tolerance = tolerance_of(folder, trial)
    inputs, outputs = port_names(folder / "model.onnx")
    feeds = [f"--feed={outputs[output]}={inputs[place]}" for output, place in trial.feeds.items()]
    (verdict,) = run_tests(context, [folder], "--tolerance", tolerance, *feeds).values()
    verdict += f", of {tolerance:.2g} allowed"
    if folder.name == "yunet_int8" and verdict.startswith("pass"):
        return judge_layers(context, folder) + verdict.removeprefix("pass")
    return verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("context", choices=CONTEXTS)
    parser.add_argument("names", nargs="*", help="only these models")
    options = parser.parse_args()
    context = CONTEXTS[options.context]
    require_context(context)
    root = BUILD / "tests" / "onnx-models" / options.context
    shutil.rmtree(root, ignore_errors=True)
    failures = 0
    for name, trial in trials().items():
        is_due = trial.is_small or options.context != "es2"
        if name in options.names or (is_due and not options.names):
            lay_out(root / name, name, trial)
            verdict = judge(context, root / name, trial)
            print(f"{name}: {verdict}", flush=True)
            failures += not verdict.startswith("pass")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
