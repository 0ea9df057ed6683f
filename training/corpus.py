"""Folders of speech: `NAME/` holds audio at any depth, and `NAME.tsv` lists `id <tab> text`."""

from dataclasses import dataclass
from math import gcd
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy.signal import resample_poly

RATE = 16000
HOP = 160
AUDIO_SUFFIXES = {".opus", ".ogg", ".wav", ".flac", ".mp3"}

Signal = NDArray[np.float32]


class CorpusError(Exception):
    """Something that the user can mend, in words that say how."""


@dataclass(frozen=True)
class Utterance:
    name: str
    path: Path
    text: str
    language: str


def audio_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in AUDIO_SUFFIXES)


def read_index(folder: Path) -> list[Utterance]:
    """In a folder named `*-world`, each clip's own folder names its language; the rest is English."""
    if folder.name == "singing":
        return [Utterance(path.stem, path, "", "und") for path in audio_files(folder)]
    paths = {path.stem: path for path in audio_files(folder)}
    index = folder.with_suffix(".tsv")
    utterances = []
    for line in index.read_text(encoding="utf-8-sig").splitlines():
        if not line.strip():
            continue
        name, *_, text = line.split("\t")
        if name not in paths:
            raise CorpusError(f"{index} lists {name}, but {folder} has no such audio file. Add it, or remove the row.")
        language = paths[name].parent.name.split("-")[0] if folder.name.endswith("-world") else "en"
        utterances.append(Utterance(name, paths[name], text, language))
    return utterances


def to_model_rate(samples: Signal, rate: int) -> Signal:
    common = gcd(rate, RATE)
    return np.asarray(resample_poly(samples, RATE // common, rate // common), dtype=np.float32)


def to_pcm(samples: NDArray[np.floating]) -> NDArray[np.int16]:
    return np.asarray(np.clip(samples, -1, 1) * 32767, dtype=np.int16)


def to_samples(pcm: NDArray[np.int16]) -> Signal:
    return np.divide(pcm, 32768, dtype=np.float32)


def read_audio(path: Path) -> Signal:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return to_model_rate(samples.mean(axis=1), rate)
