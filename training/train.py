"""Trains on many endless streams at once, carrying each one's state along as listening does."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader, IterableDataset

from .cache import SPEECH_SETS
from .clips import Lessons, pause
from .corpus import Signal, to_samples
from .features import mel_bank, network_input, power_spectra
from .held_out import load_held_out
from .network import ACCEPTED_VISEMES, DELAYS, Network, delayed, loss
from .phones import SILENCE, VISEMES
from .precision import fast_products
from .read_model import read_model
from .run import Run
from .scenes import Scenes

STREAMS = 96
CHUNK = 50
PEAK_RATE = 1.6e-3
SAVE_EVERY = 1000


class Batches(IterableDataset[tuple[Signal, Lessons, tuple[bool, ...]]]):
    """A chunk of each stream: its input, its lessons, and whether the state starts afresh."""

    def __init__(self, scenes: Scenes) -> None:
        self.scenes = scenes

    def _stream(self) -> Iterator[tuple[Signal, Lessons, bool]]:
        while True:
            fresh = self.scenes.rng.random() < 0.6
            inputs, lessons = self.scenes.draw(fresh)
            lessons = np.concatenate([pause(DELAYS[-1]), lessons])
            for at in range(0, len(inputs) - CHUNK + 1, CHUNK):
                yield inputs[at : at + CHUNK], lessons[at : at + CHUNK + DELAYS[-1]], fresh and at == 0

    def __iter__(self) -> Iterator[tuple[Signal, Lessons, tuple[bool, ...]]]:
        streams = [self._stream() for _ in range(STREAMS)]
        while True:
            inputs, lessons, fresh = zip(*map(next, streams), strict=True)
            yield np.stack(inputs, axis=1), np.stack(lessons, axis=1), fresh


def _validation_batches(cache: Path) -> dict[str, tuple[Tensor, Tensor]]:
    bank, batches = mel_bank(), {}
    for speech_set in SPEECH_SETS:
        if clips := load_held_out(cache, speech_set)[::2]:
            inputs = [torch.from_numpy(network_input(power_spectra(to_samples(pcm)) @ bank)) for pcm, _ in clips]
            phones = [torch.from_numpy(np.pad(labels, (DELAYS[-1], 0))).long() for _, labels in clips]
            batches[speech_set] = pad_sequence(inputs), pad_sequence(phones)
    return batches


@torch.no_grad()
def _accuracies(network: Network, inputs: Tensor, phones: Tensor) -> str:
    hidden = network(inputs, network.rest_state(inputs.shape[1]))[0]
    guesses = network.chances(hidden)[..., : len(VISEMES)].argmax(-1)
    figures = []
    for head in (2, -1):
        wanted = delayed(phones, DELAYS[head])
        right = ACCEPTED_VISEMES[wanted, guesses[..., head]][wanted != SILENCE]
        figures.append(f"{right.mean():.3f} at {DELAYS[head]}0 ms")
    return " and ".join(figures)


def train(corpus: Path, cache: Path, labels_stage: str, steps: int, seed: int, start_from: Path | None) -> None:
    """Keep `cache/checkpoint.pt` up to date. Go on from it if it is there, or else from the model `start_from`."""
    torch.manual_seed(seed)
    run = Run(read_model(start_from) if start_from else Network(), cache / "checkpoint.pt", steps, PEAK_RATE)
    scenes = Scenes(corpus, cache, labels_stage, np.random.default_rng([seed, run.step]))
    batches = iter(DataLoader(Batches(scenes), batch_size=None, num_workers=1, prefetch_factor=16))
    validation = _validation_batches(cache)
    state, started = run.network.rest_state(STREAMS), time.monotonic()
    while run.step < steps:
        inputs, lessons, fresh = next(batches)
        keep = 1 - torch.tensor(fresh).float()[None, :, None]
        state = tuple((out.detach() * keep, cell.detach() * keep) for out, cell in state)
        with fast_products():
            hidden, state = run.network(inputs, state)
        run.learn(loss(run.network, hidden.float(), lessons[..., 0].long(), lessons[..., 1:] / 255))
        if run.is_due(SAVE_EVERY):
            run.save()
            report = "; ".join(f"{name} {_accuracies(run.average, *batch)}" for name, batch in validation.items())
            print(f"step {run.step}, {time.monotonic() - started:.0f} s: {report}", flush=True)
