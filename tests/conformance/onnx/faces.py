"""samples/faces on a photograph, in several forms, against Pillow, ONNX Runtime and NumPy."""
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from common import BUILD, FRAGKIT, ROOT, find_model, require_context, skip
from graphs import Array, open_onnx_runtime
from PIL import Image

SAMPLE = ROOT / "samples" / "faces"
PORTRAIT = Path("/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg")


def overlap(a: Array, b: Array) -> float:
    common = np.prod(np.maximum(np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2]), 0))
    return float(common / (np.prod(a[2:] - a[:2]) + np.prod(b[2:] - b[:2]) - common))


def expected_boxes(photo: Any) -> list[Array]:
    scale = max(photo.height / 240, photo.width / 320)
    canvas = Image.new("RGB", (320, 240))
    canvas.paste(photo.convert("RGB").resize((round(photo.width / scale),
                                              round(photo.height / scale)), Image.BOX))
    given = (np.float32(canvas).transpose(2, 0, 1)[None] - 127) / 128
    scores, boxes = open_onnx_runtime(find_model("ultraface"))({"input": given})
    kept: list[Array] = []
    for place in np.argsort(-scores[0, :, 1]):
        if scores[0, place, 1] > 0.7 and all(overlap(boxes[0, place], box) < 0.3 for box in kept):
            kept.append(boxes[0, place])
    return [box * [320, 240, 320, 240] * scale for box in kept]


def check(photo: Any, faces: int, folder: Path) -> None:
    photo.save(folder / "photo.png")
    report = subprocess.check_output([BUILD / "bin" / "sample-faces", find_model("ultraface"),
                                      folder / "photo.png", folder / "faces.png"], text=True)
    print(report, end="")
    boxes = np.float32(re.findall(r"from (\S+), (\S+) to (\S+), (\S+),", report))
    expected = expected_boxes(photo)
    assert len(boxes) == len(expected) == faces, expected
    # The two ways of shrinking a picture differ a little, and so may the strongest box.
    assert all(max(overlap(box, found) for found in boxes) > 0.9 for box in expected), expected

    framed = np.int32(Image.open(folder / "faces.png"))
    changed = (framed != np.int32(photo.convert("RGB"))).any(2)
    assert (np.abs(framed[changed] - [26, 255, 77]) <= 1).all() and changed.mean() < 0.03
    for left, top, right, bottom in boxes.astype(int):
        row, column = (top + bottom) // 2, (left + right) // 2
        assert changed[row, left - 2] and changed[bottom + 1, column] and not changed[row, column]


def main() -> None:
    require_context()
    if not PORTRAIT.exists():
        skip(f"there is no {PORTRAIT} (Debian: python-matplotlib-data)")
    portrait = Image.open(PORTRAIT)
    pair = Image.new("L", (1101, 651))
    pair.paste(portrait, (0, 40))
    pair.paste(portrait.transpose(Image.FLIP_LEFT_RIGHT), (580, 0))
    with tempfile.TemporaryDirectory() as folder:
        check(portrait, 1, Path(folder))
        check(pair, 2, Path(folder))
        subprocess.run([FRAGKIT, "run", SAMPLE / "portraits.glsl", "--out", f"{folder}/people.png"],
                       check=True)
        check(Image.open(f"{folder}/people.png"), 2, Path(folder))
        shown, made = (np.int32(Image.open(at / "faces.png")) for at in (SAMPLE, Path(folder)))
        assert (np.abs(shown - made) > 1).mean() < 0.02, "the manual's picture is stale"


if __name__ == "__main__":
    main()
