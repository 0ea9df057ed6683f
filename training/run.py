"""A training run: the optimisers, a running average of the weights, and the checkpoint that it goes on from."""

from copy import deepcopy
from pathlib import Path
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from .muon import Muon

WARM_UP = 100

Trained = TypeVar("Trained", bound=nn.Module)


class Run(Generic[Trained]):
    def __init__(self, network: Trained, checkpoint: Path, steps: int, peak_rate: float) -> None:
        self.network, self.average = network, deepcopy(network).eval()
        self.checkpoint, self.steps, self.peak_rate = checkpoint, steps, peak_rate
        hidden = [p for name, p in network.named_parameters() if "weight_" in name or name == "front.weight"]
        self.muon = Muon(list(hidden), decay=0.03)
        others = [p for p in network.parameters() if all(p is not weight for weight in hidden)]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01)
        self.step = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            network.load_state_dict(saved["network"])
            self.average.load_state_dict(saved["average"])
            self.adam.load_state_dict(saved["adam"])
            self.muon.momenta, self.step = saved["muon"], saved["step"]

    def learn(self, loss: Tensor) -> None:
        self.step += 1
        self.network.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        rate = self.peak_rate * min(self.step / WARM_UP, 1, (1.005 - self.step / self.steps) / 0.7)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        self.muon.step(rate)
        for mean, weight in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.data.lerp_(weight.data, max(0.004, 10 / (self.step + 10)))

    def is_due(self, every: int) -> bool:
        return self.step % every == 0 or self.step == self.steps

    def save(self) -> None:
        parts = {"network": self.network.state_dict(), "average": self.average.state_dict()}
        part = self.checkpoint.with_suffix(".part")
        torch.save({**parts, "adam": self.adam.state_dict(), "muon": self.muon.momenta, "step": self.step}, part)
        part.replace(self.checkpoint)
