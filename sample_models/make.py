"""Make the samples in samples.yaml again: each model with TensorFlow's converter, its log and recording in the lab.

Run it from the root of the checkout, with requirements.txt installed:

    python -m sample_models.make [NAME...]
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
import tensorflow as tf
import yaml

from sample_models import architectures
from tests.lab.probe import TARGETS, record, write_recording

HERE = Path(__file__).resolve().parent
RECORDINGS = HERE.parent / "tests/recordings/models"


def calibration_input(rng: np.random.Generator, spec: tf.TensorSpec) -> np.ndarray:
    if "mask" in spec.name:
        values = np.ones(spec.shape)
        values[..., -2:] = 0
    elif spec.dtype.is_integer:
        values = rng.integers(0, 2 if "token_type" in spec.name else 8, spec.shape)
    else:
        values = rng.uniform(0, 1, spec.shape)
    return values.astype(spec.dtype.as_numpy_dtype)


def convert(name: str) -> bytes:
    """The name is ARCHITECTURE.VARIANT: fp32, fp16 (weights), dynrange (INT8 weights) or int8 (throughout)."""
    architecture, variant = name.split(".")
    tf.keras.backend.clear_session()
    tf.keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)
    network = getattr(architectures, architecture)(rng)
    converter = network.converter()
    if variant != "fp32":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if variant == "fp16":
        converter.target_spec.supported_types = [tf.float16]
    if variant == "int8":
        batches = [[calibration_input(rng, spec) for spec in network.inputs] for _ in range(4)]
        converter.representative_dataset = lambda: iter(batches)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
        converter.inference_input_type = converter.inference_output_type = tf.int8
    return converter.convert()


def main() -> None:
    samples = {entry["name"]: entry for entry in yaml.safe_load((HERE / "samples.yaml").read_text())["samples"]}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(samples)}")
    names = parser.parse_args().names or list(samples)
    if unknown := set(names) - set(samples):
        parser.error(f"samples.yaml has no {min(unknown)}")
    for name in names:
        model = HERE / f"{name}.tflite"
        model.write_bytes(convert(name))
        truth = record(model, TARGETS)
        write_recording(RECORDINGS / f"{name}.truth.json.gz", truth)
        run = truth[",".join(samples[name]["backends"])]
        model.with_suffix(".log").write_text(run["log"])
        print(f"{name}: {run['outcome']}")


if __name__ == "__main__":
    main()
