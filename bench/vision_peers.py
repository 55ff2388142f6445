"""Runs the vision model in PyTorch and ONNX Runtime: to compare speeds, or to write the tests' answers.

It needs torch, transformers, sentencepiece, protobuf, pillow, onnx and onnxruntime.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from time import process_time
from typing import Any

import numpy as np
import onnxruntime
import torch
from measure import REPOSITORY, Targets, measure, tool
from onnxruntime.quantization import quantize_dynamic
from PIL import Image, ImageDraw
from transformers import AutoTokenizer, SiglipModel

MODEL, REVISION = "google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
ANSWERS = REPOSITORY / "crates/vision/tests/reference"
RUNS = 20
TEXTS = ["a dragon", 'M3x8 hex-head bolt, 1/4"', "Zahnräder für Größe 2"]
AWKWARD_TEXTS = [
    "  A   Dragon!  ",
    "龍の置物 дракон 🐉",
    "\ufb01ne \u00bd \uff2d\uff13 \u339c \uff5e \u00b4",
    "e\u0301te\u0301 \u039f\u0394\u039f\u03a3 \u0130 h\u0147\u0327 a\u0344",
    "a\tb\nc\x01d\u00a0e\u3000f\x85g\x8fh\x7fi\x1cj\x00k\u200bl\u00adm\u200dn",
    "it\u2019s \u201cbig\u201d \u2014 ok\u2026",
    "word " * 100,
    "",
]


def pixels(name: str) -> Any:
    image = Image.open(ANSWERS / name).convert("RGBA")
    side = max(image.size)
    square = Image.new("RGB", (side, side), "white")
    square.paste(image, ((side - image.width) // 2, (side - image.height) // 2), image)
    levels = np.array(square.resize((224, 224), Image.Resampling.BICUBIC)) / 127.5 - 1
    return torch.tensor(levels, dtype=torch.float32).permute(2, 0, 1)[None]


def draw_house() -> None:
    image = Image.new("RGBA", (320, 240))
    draw = ImageDraw.Draw(image)
    draw.rectangle((200, 40, 220, 100), "grey", "black", 3)
    draw.rectangle((80, 120, 240, 225), "wheat", "black", 3)
    draw.polygon([(55, 120), (160, 25), (265, 120)], "firebrick", "black", 3)
    draw.rectangle((105, 160, 140, 225), "saddlebrown", "black", 3)
    draw.rectangle((175, 150, 215, 190), "skyblue", "black", 3)
    image.save(ANSWERS / "house.png", optimize=True)
    image.save(ANSWERS / "house.webp")
    Image.alpha_composite(Image.new("RGBA", image.size, "lightblue"), image).convert("RGB").save(
        ANSWERS / "house.jpg"
    )


def answers(model: Any) -> None:
    def rounded(output: Any) -> list[int]:
        vector = output.pooler_output[0]
        return [round(it) for it in (1000 * vector / vector.norm()).tolist()]

    draw_house()
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    options = {"padding": "max_length", "max_length": 64, "truncation": True}
    tokens = {it: tokenizer(it, **options).input_ids for it in TEXTS + AWKWARD_TEXTS}
    images = ["house.png", "house.webp", "house.jpg"]
    document = {
        "tokens": tokens,
        "texts": {it: rounded(model.text_model(torch.tensor([tokens[it]]))) for it in TEXTS},
        "images": {it: rounded(model.vision_model(pixels(it))) for it in images},
    }
    (ANSWERS / "answers.json").write_text(json.dumps(document, separators=(",", ":")) + "\n")


def cpu_seconds(work: Callable[[], object]) -> float:
    """The mean of several runs, after one to warm up."""
    work()
    start = process_time()
    for _ in range(RUNS):
        work()
    return (process_time() - start) / RUNS


def speed(model: Any) -> None:
    tower, picture, targets = model.vision_model, pixels("house.png"), Targets()
    pytorch = cpu_seconds(lambda: tower(picture))
    with tempfile.TemporaryDirectory() as scratch:
        exact, int8 = f"{scratch}/exact.onnx", f"{scratch}/int8.onnx"
        torch.onnx.export(tower, (picture,), exact, input_names=["pixels"], dynamo=False)
        quantize_dynamic(exact, int8, op_types_to_quantize=["MatMul", "Gemm"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(int8, options)
    onnx = cpu_seconds(lambda: session.run(None, {"pixels": picture.numpy()}))
    # The first run may have to prepare the weights.
    _, once, often = (
        measure([tool(), "embed-image", ANSWERS / "house.png", str(runs)]).cpu
        for runs in [1, 1, 1 + RUNS]
    )
    ours = (often - once) / RUNS
    print(f"akin3d {ours * 1e3:.0f} ms, ONNX Runtime {onnx * 1e3:.0f}, PyTorch {pytorch * 1e3:.0f}")
    targets.at_least("speed over PyTorch's in 32-bit floats", pytorch / ours, 3)
    targets.at_least("speed over ONNX Runtime's in int8", onnx / ours, 1)
    targets.finish()


def main() -> None:
    jobs = {"speed": speed, "answers": answers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    job = jobs[parser.parse_args().job]
    torch.set_num_threads(1)
    with torch.no_grad():
        job(SiglipModel.from_pretrained(MODEL, revision=REVISION).eval())


if __name__ == "__main__":
    main()
