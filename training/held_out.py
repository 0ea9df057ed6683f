"""The speakers kept out of training, with labels that the teacher had no hand in."""

from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from .cache import SPEECH_SETS, clip_file, clip_names, is_held_out, load
from .corpus import RATE
from .phones import PHONES, Labels, runs_of


def load_held_out(cache: Path, speech_set: str) -> list[tuple[NDArray[np.int16], Labels]]:
    names = [name for name in clip_names(cache, "clips", speech_set) if is_held_out(speech_set, name)]
    clips = (load(clip_file(cache, "clips", speech_set, name)) for name in names)
    return [(clip["pcm"], clip["rough"]) for clip in clips if len(clip["rough"])]


def write_held_out(cache: Path) -> None:
    """Write a labelled folder for each set, for fitting the blender."""
    for speech_set in SPEECH_SETS:
        folder, rows = cache / speech_set.replace("train", "held-out"), []
        for number, (pcm, phones) in enumerate(load_held_out(cache, speech_set)):
            folder.mkdir(exist_ok=True)
            soundfile.write(folder / f"{number}.wav", pcm, RATE)
            labels = " ".join(f"{PHONES[phones[start]]}:{end - start}" for start, end in runs_of(phones))
            rows.append(f"{number}\t{labels}\n")
        if rows:
            folder.with_suffix(".tsv").write_text("".join(rows))
