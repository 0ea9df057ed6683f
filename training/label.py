"""Has the teacher label every clip: along its transcript where it has one, and freely where it has none."""

from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from scipy.ndimage import uniform_filter1d

from .cache import SPEECH_SETS, clip_file, clip_names, load, save
from .corpus import Signal
from .forced import force
from .phones import PHONES, SILENCE, VOWELS, Labels
from .teacher import Heard, load_teacher

# Nats a frame by which a transcript may fit worse than the teacher's free guess, or else it is not what was said.
LARGEST_MISFIT = 1.2
LOG_FLOOR = -12.0

_teacher = cache(load_teacher)


def _sung(log_chances: Signal, heard: Heard) -> Signal:
    """What is loud in unaccompanied song is voice, and mostly vowels."""
    loudness = np.log(np.exp(3 * heard.bands[:, :24].astype(np.float32)).sum(axis=1))
    loud = loudness > np.quantile(loudness, 0.9) - 4
    doubt = np.where(np.isin(PHONES, VOWELS), 0, 2.0)
    doubt[SILENCE] = 8
    scores = uniform_filter1d(log_chances, 5, axis=0) - loud[:, None] * doubt
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)), dtype=np.float32)


def _label(name: str, speech_set: str, cache_folder: Path, round_number: int) -> bool:
    out = clip_file(cache_folder, f"labels-{round_number}", speech_set, name)
    if out.exists():
        return True
    clip = load(clip_file(cache_folder, "clips", speech_set, name))
    heard = Heard.of(clip["pcm"], str(clip["language"]))
    log_chances = np.maximum(_teacher(cache_folder / f"teacher-{round_number}.pt").log_chances(heard), LOG_FLOOR)
    phones: Labels | None
    if len(clip["words"]):
        phones = force(log_chances, list(clip["words"]))
    elif len(clip["rough"]):
        phones = clip["rough"]
    else:
        log_chances = _sung(log_chances, heard)
        phones = log_chances.argmax(axis=1).astype(np.uint8)
    if phones is None or not phones.any():
        return False
    misfit = log_chances.max(axis=1) - log_chances[np.arange(len(phones)), phones]
    if len(clip["words"]) and misfit.sum() / np.count_nonzero(phones) > LARGEST_MISFIT:
        return False
    save(out, phones=phones, chances=(np.exp(log_chances) * 255).round().astype(np.uint8))
    return True


def label(cache_folder: Path, round_number: int, jobs: int) -> None:
    # A forked process would hang on the thread pool that PyTorch has already started.
    with ProcessPoolExecutor(jobs, get_context("spawn"), torch.set_num_threads, (1,)) as pool:
        for speech_set in SPEECH_SETS:
            one = partial(_label, speech_set=speech_set, cache_folder=cache_folder, round_number=round_number)
            kept = list(pool.map(one, clip_names(cache_folder, "clips", speech_set), chunksize=16))
            print(f"{speech_set}: the teacher labelled {sum(kept)} of {len(kept)} clips", flush=True)
