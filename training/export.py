"""Writes the model file that src/analysis/model.ts reads. docs/training.md gives its layout."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .corpus import read_audio
from .features import INPUTS, mel_bank, network_input, power_spectra
from .network import DELAYS, WIDTH, Network
from .phones import PHONES

VERSION = 2
HEADER = struct.Struct("<4s3I")
SHAPE = struct.pack("<4H8B", INPUTS, WIDTH, len(PHONES), len(DELAYS), *DELAYS, *[0] * (8 - len(DELAYS)))
# Fewer levels than int8 holds: the file compresses better and scores the same.
LEVELS = 80
PINNED_FRAMES = range(0, 80, 8)


def header_for(body: bytes, version: int = VERSION) -> bytes:
    return HEADER.pack(b"LIPS", version, len(body), zlib.adler32(body))


def stored_rows(outputs: int) -> int:
    return -(-outputs // 4) * 4


def _quantise(parts: list[Tensor], bias: Tensor, rows: int) -> bytes:
    """One dense layer, zero-padded to `rows`. `parts` are rounded in place to what the file holds."""
    weights = torch.cat(parts, dim=1)
    scales = weights.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / LEVELS
    for part in parts:
        part.copy_((part / scales).round() * scales)
    padding = (0, rows - len(weights))
    return b"".join(
        [
            np.pad(scales.numpy().ravel(), padding).astype("<f4").tobytes(),
            np.pad(bias.numpy(), padding).astype("<f4").tobytes(),
            np.pad((weights / scales).round().numpy(), (padding, (0, 0))).astype(np.int8).tobytes(),
        ]
    )


@torch.no_grad()
def export(checkpoint: Path, out: Path, pin_audio: Path, pin: Path) -> None:
    """Also write `pin`: features and outputs on `pin_audio`, which the shipped code must match."""
    network = Network()
    network.load_state_dict(torch.load(checkpoint)["average"])
    body = SHAPE + _quantise([network.front.weight], network.front.bias, WIDTH)
    for layer in network.layers:
        from_input, from_state, input_bias, state_bias = layer.parameters()
        body += _quantise([from_input, from_state], input_bias + state_bias, 4 * WIDTH)
    for head in (network.classes, network.phones):
        body += _quantise([head.weight], head.bias, stored_rows(head.out_features))
    out.write_bytes(header_for(body) + body)

    inputs = torch.from_numpy(network_input(power_spectra(read_audio(pin_audio)) @ mel_bank()))
    hidden = network(inputs[:, None], network.rest_state(1))[0][:, 0]
    chances = network.chances(hidden).flatten(1)
    rows = [
        {
            "frame": frame,
            "features": inputs[frame].double().numpy().round(4).tolist(),
            "chances": chances[frame].double().numpy().round(4).tolist(),
        }
        for frame in PINNED_FRAMES
    ]
    pin.write_text(json.dumps(rows, separators=(",", ":")) + "\n")
