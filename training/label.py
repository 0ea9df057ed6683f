"""Has the teacher label every clip: along its transcript where it has one, and freely where it has none."""

from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from .cache import SPEECH_SETS, clip_file, clip_names, load, save
from .corpus import Signal
from .forced import force
from .phones import PHONES, SILENCE, VOWELS, Labels
from .teacher import Heard, load_teacher

# Nats a frame by which a transcript may fit worse than the teacher's free guess, or else it is not what was said.
LARGEST_MISFIT = 1.2
LOG_FLOOR = -12.0
BATCH = 32

_teacher = cache(load_teacher)


def _sung(log_chances: Signal, heard: Heard) -> Signal:
    """What is loud in unaccompanied song is voice, and mostly vowels."""
    loudness = np.log(np.exp(3 * heard.bands[:, :24].astype(np.float32)).sum(axis=1))
    loud = loudness > np.quantile(loudness, 0.9) - 4
    doubt = np.where(np.isin(PHONES, VOWELS), 0, 2.0)
    doubt[SILENCE] = 8
    scores = uniform_filter1d(log_chances, 5, axis=0) - loud[:, None] * doubt
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)), dtype=np.float32)


def _phones_of(clip: dict[str, NDArray[Any]], log_chances: Signal) -> Labels | None:
    if not len(clip["words"]):
        return clip["rough"] if len(clip["rough"]) else log_chances.argmax(axis=1).astype(np.uint8)
    phones = force(log_chances, list(clip["words"]))
    if phones is None:
        return None
    misfit = log_chances.max(axis=1) - log_chances[np.arange(len(phones)), phones]
    return phones if misfit.sum() <= LARGEST_MISFIT * np.count_nonzero(phones) else None


def _label(names: list[str], speech_set: str, cache_folder: Path, round_number: int) -> None:
    clips = [load(clip_file(cache_folder, "clips", speech_set, name)) for name in names]
    heard = [Heard.of(clip["pcm"], str(clip["language"])) for clip in clips]
    for i, log_chances in enumerate(_teacher(cache_folder / f"teacher-{round_number}.pt").log_chances(heard)):
        log_chances = np.maximum(log_chances, LOG_FLOOR)
        if speech_set == "singing":
            log_chances = _sung(log_chances, heard[i])
        phones = _phones_of(clips[i], log_chances)
        if phones is not None and phones.any():
            chances = (np.exp(log_chances) * 255).round().astype(np.uint8)
            save(
                clip_file(cache_folder, f"labels-{round_number}", speech_set, names[i]), phones=phones, chances=chances
            )


def label(cache_folder: Path, round_number: int, jobs: int) -> None:
    stage = f"labels-{round_number}"
    # A forked process would hang on the thread pool that PyTorch has already started.
    with ProcessPoolExecutor(jobs, get_context("spawn"), torch.set_num_threads, (1,)) as pool:
        for speech_set in SPEECH_SETS:
            names = clip_names(cache_folder, "clips", speech_set)
            sizes = {name: clip_file(cache_folder, "clips", speech_set, name).stat().st_size for name in names}
            left = sorted(set(names) - set(clip_names(cache_folder, stage, speech_set)), key=lambda n: (sizes[n], n))
            one = partial(_label, speech_set=speech_set, cache_folder=cache_folder, round_number=round_number)
            list(pool.map(one, [left[at : at + BATCH] for at in range(0, len(left), BATCH)]))
            kept = len(clip_names(cache_folder, stage, speech_set))
            print(f"{speech_set}: the teacher labelled {kept} of {len(names)} clips", flush=True)
