"""What each stage leaves in the cache folder for the next: a file for each clip, written whole or not at all."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# From the corpus, then made from it.
SPEECH_SETS = ("train", "train-world", "train-children", "singing", "synthetic", "song", "high")


def clip_file(cache: Path, stage: str, speech_set: str, name: str) -> Path:
    return cache / stage / speech_set / f"{name}.npz"


def clip_names(cache: Path, stage: str, speech_set: str) -> list[str]:
    return sorted(path.stem for path in (cache / stage / speech_set).glob("*.npz"))


def save(path: Path, **arrays: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_suffix(".part")
    with part.open("wb") as file:
        np.savez(file, **arrays)
    part.replace(path)


def load(path: Path) -> dict[str, NDArray[Any]]:
    with np.load(path) as file:
        return dict(file)


def is_held_out(speech_set: str, name: str) -> bool:
    """About one speaker in 25 is kept for validation. Common Voice names no speakers, so there it is one clip in 25."""
    if speech_set not in ("train", "train-children", "train-world"):
        return False
    key = name if speech_set == "train-world" else name.split("-")[0]
    return zlib.crc32(key.encode()) % 25 == 0
