"""A fine-tuned network as an ONNX graph with one byte to a weight."""

import tempfile
import warnings
from pathlib import Path

import torch

from echochamber.training.stance.network import Network


def exported(network: Network) -> bytes:
    # Only after the import above has turned the runtime's telemetry off.
    from onnxruntime.quantization import QuantType, quantize_dynamic

    example = torch.arange(1, 21)[None]
    with tempfile.TemporaryDirectory() as folder, torch.no_grad(), warnings.catch_warnings():
        # The exporter warns of every size that it traces, though only the length varies here.
        warnings.simplefilter("ignore")
        exact, rounded = Path(folder, "exact.onnx"), Path(folder, "rounded.onnx")
        network.fix_places()
        torch.onnx.export(
            network,
            (example,),
            exact,
            input_names=["ids"],
            dynamic_axes={"ids": {1: "length"}},
            opset_version=20,
            dynamo=False,
        )
        # Seven bits, because with eight the sums overflow on processors that lack VNNI.
        quantize_dynamic(
            exact,
            rounded,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        return rounded.read_bytes()
