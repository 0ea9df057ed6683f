"""A larger network that hears the whole clip and knows its language. It labels the speech for the shipped one."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from .cache import SPEECH_SETS, clip_file, clip_names, is_held_out, load
from .corpus import Signal, to_samples
from .features import BANDS, FLOOR, mel_bank, power_spectra
from .network import ACCEPTED_VISEMES, TARGET_VISEME
from .phones import PHONES, SILENCE, Labels
from .precision import fast_products
from .run import Run

FRONT, WIDTH = 256, 192
LANGUAGES = ["en", "ja", "zh"]  # and one more input for all the rest
BATCH, CROP = 64, 128
PEAK_RATE = 4e-3
SAVE_EVERY = 500
BANK = mel_bank()


class Teacher(nn.Module):
    """It steps every second frame, which halves its cost, and answers for both."""

    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Linear(6 * BANDS, FRONT)
        self.language = nn.Embedding(len(LANGUAGES) + 1, FRONT)
        self.layers = nn.ModuleList(nn.LSTM(size, WIDTH, bidirectional=True) for size in (FRONT, 2 * WIDTH))
        self.phones = nn.Linear(2 * WIDTH, 2 * len(PHONES))
        nn.init.zeros_(self.language.weight)

    def forward(self, bands: Tensor, languages: Tensor) -> Tensor:
        """From (frames, clips, bands) to the phones' logits."""
        windows = functional.pad(bands, (0, 0, 0, 0, 2, 3)).unfold(0, 6, 2).flatten(2)
        with fast_products():
            lower = self.layers[0]((self.front(windows) + self.language(languages)).relu())[0]
            logits: Tensor = self.phones(lower + self.layers[1](lower)[0])
        return logits.float().unflatten(2, (2, -1)).transpose(1, 2).flatten(0, 1)[: len(bands)]

    @torch.no_grad()
    def log_chances(self, clips: list["Heard"]) -> list[Signal]:
        """A clip that is shorter than the others is drawn out with its last frame."""
        longest = max(len(clip.bands) for clip in clips)
        bands = np.stack([np.pad(c.bands, ((0, longest - len(c.bands)), (0, 0)), "edge") for c in clips], axis=1)
        logits = self(torch.from_numpy(bands).float(), torch.tensor([clip.language for clip in clips]))
        return [logits[: len(clip.bands), i].log_softmax(-1).numpy() for i, clip in enumerate(clips)]


@dataclass(frozen=True)
class Heard:
    """Log-mel bands, less their mean over the louder half of the clip, which takes away the microphone."""

    bands: NDArray[np.float16]
    language: int

    @staticmethod
    def of(pcm: NDArray[np.int16], language: str) -> "Heard":
        mel = power_spectra(to_samples(pcm)) @ BANK
        bands = np.log(mel + mel.mean(axis=0) * 1e-5 + FLOOR)
        loudness = bands.mean(axis=1)
        bands -= bands[loudness >= np.median(loudness)].mean(axis=0)
        return Heard((bands / 3).astype(np.float16), [*LANGUAGES, language].index(language))


Lesson = tuple[Heard, Labels]


def _lessons(cache: Path, labels_stage: str | None) -> tuple[list[Lesson], dict[str, list[Lesson]]]:
    """For training, and held out by set. Rough labels of English are kept, or its boundaries would drift."""
    lessons: list[Lesson] = []
    held_out: dict[str, list[Lesson]] = {}
    for speech_set in SPEECH_SETS:
        for name in clip_names(cache, "clips", speech_set):
            clip = load(clip_file(cache, "clips", speech_set, name))
            phones, kept_out = clip["rough"], is_held_out(speech_set, name)
            if labels_stage and not kept_out and (not len(phones) or speech_set == "train-world"):
                labelled = clip_file(cache, labels_stage, speech_set, name)
                phones = load(labelled)["phones"] if labelled.exists() else phones
            if len(phones) >= 1.2 * CROP:
                into = held_out.setdefault(speech_set, []) if kept_out else lessons
                into.append((Heard.of(clip["pcm"], str(clip["language"])), phones))
    return lessons, held_out


def _crop(heard: Heard, phones: Labels, rng: Generator) -> tuple[Signal, Labels]:
    """A stretch at another tempo, from another vocal tract, with a few bands hidden."""
    tempo = np.exp(rng.uniform(-0.15, 0.15))
    frames = (rng.uniform(0, len(phones) - CROP * tempo) + np.arange(CROP) * tempo).astype(int)
    places = np.clip(np.arange(BANDS) * np.exp(rng.normal(0, 0.035)), 0, BANDS - 1)
    warp = np.maximum(0, 1 - np.abs(np.arange(BANDS)[:, None] - places)).astype(np.float32)
    bands = heard.bands[frames].astype(np.float32) @ warp
    hidden = rng.integers(BANDS)
    bands[:, hidden : hidden + rng.integers(6)] = 0
    return bands + np.float32(rng.normal(0, 0.15)), phones[frames]


def _accuracy(teacher: Teacher, lessons: list[Lesson]) -> float:
    guesses = torch.from_numpy(np.concatenate(teacher.log_chances([heard for heard, _ in lessons]))).argmax(-1)
    wanted = torch.from_numpy(np.concatenate([phones for _, phones in lessons])).long()
    return float(ACCEPTED_VISEMES[wanted, TARGET_VISEME[guesses]][wanted != SILENCE].mean())


def load_teacher(checkpoint: Path) -> Teacher:
    teacher = Teacher()
    teacher.load_state_dict(torch.load(checkpoint)["average"])
    return teacher


def teach(cache: Path, round_number: int, steps: int, seed: int) -> None:
    """Round 1 learns from the rough labels. Each later one goes on from the last, and from its labels."""
    torch.manual_seed(seed)
    earlier = round_number - 1
    teacher = load_teacher(cache / f"teacher-{earlier}.pt") if earlier else Teacher()
    run = Run(teacher, cache / f"teacher-{round_number}.pt", steps, PEAK_RATE)
    if run.step >= steps:
        return
    lessons, held_out = _lessons(cache, f"labels-{earlier}" if earlier else None)
    lengths = np.array([len(phones) for _, phones in lessons])
    rng, started = np.random.default_rng([seed, round_number, run.step]), time.monotonic()
    while run.step < steps:
        batch = [lessons[i] for i in rng.choice(len(lessons), BATCH, p=lengths / lengths.sum())]
        crops = [_crop(heard, labels, rng) for heard, labels in batch]
        bands, phones = (torch.from_numpy(np.stack(part, axis=1)) for part in zip(*crops, strict=True))
        logits = teacher(bands, torch.tensor([heard.language for heard, _ in batch]))
        run.learn(functional.cross_entropy(logits.flatten(0, 1), phones.flatten().long()))
        if run.is_due(SAVE_EVERY):
            run.save()
            report = ", ".join(f"{name} {_accuracy(run.average, some[::4]):.3f}" for name, some in held_out.items())
            print(f"teacher {round_number}, step {run.step}, {time.monotonic() - started:.0f} s: {report}", flush=True)
