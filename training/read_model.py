"""Reads a model file back into a network, so that training can go on from it."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .corpus import CorpusError
from .export import HEADER, SHAPE, header_for, stored_rows
from .network import DELAYS, VISEME_OF_CLASS, WIDTH, Network
from .phones import VISEMES


@torch.no_grad()
def read_model(path: Path) -> Network:
    data = path.read_bytes()
    body = data[HEADER.size :]
    version = next((v for v in (1, 2) if data.startswith(header_for(body, v) + SHAPE)), None)
    if version is None:
        raise CorpusError(f"{path} is damaged, or not a model of this network's shape. Try src/analysis/model.bin.")
    at = len(SHAPE)

    def read_layer(parts: list[Tensor], bias: Tensor) -> None:
        nonlocal at
        widths = [part.shape[1] for part in parts]
        rows = stored_rows(len(bias))
        scales, biases = np.frombuffer(body, "<f4", 2 * rows, at).reshape(2, rows)
        levels = np.frombuffer(body, np.int8, rows * sum(widths), at + 8 * rows).reshape(rows, -1)
        at += 8 * rows + levels.size
        weights = torch.tensor(levels * scales[:, None])[: len(bias)]
        for part, values in zip(parts, weights.split(widths, dim=1), strict=True):
            part.copy_(values)
        bias.copy_(torch.tensor(biases[: len(bias)]))

    network = Network()
    read_layer([network.front.weight], network.front.bias)
    for layer in network.layers:
        from_input, from_state, input_bias, state_bias = layer.parameters()
        read_layer([from_input, from_state], input_bias)
        state_bias.zero_()
    classes = network.classes if version == 2 else nn.Linear(WIDTH, len(DELAYS) * len(VISEMES))
    for head in (classes, network.phones):
        read_layer([head.weight], head.bias)
    if version == 1:
        # Each finer phone starts as half of its viseme.
        rows = (torch.arange(len(DELAYS))[:, None] * len(VISEMES) + VISEME_OF_CLASS).flatten()
        network.classes.weight.copy_(classes.weight[rows])
        network.classes.bias.copy_(classes.bias[rows] - rows.bincount()[rows].log())
    # The file lacks the head that only training uses, and its sibling is the nearest thing.
    network.early_phones.load_state_dict(network.phones.state_dict())
    return network
