"""Makes song and high voices from labelled speech with the WORLD vocoder, as little of either is recorded."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyworld
from numpy.random import Generator
from numpy.typing import NDArray

from .cache import clip_file, clip_names, is_held_out, load, save
from .corpus import HOP, RATE, to_pcm, to_samples
from .phones import PHONES, SILENCE, VOWELS, Labels, runs_of

CLIPS = {"song": 500, "high": 800}
SOURCE_FRAMES = {"song": 300, "high": 600}
HIGHEST_NOTE_HZ = 1000
_IS_VOWEL = np.isin(PHONES, VOWELS)
_MAJOR_SCALE = np.array([0, 2, 4, 5, 7, 9, 11, 12])

Curve = NDArray[np.float64]


def _melody(phones: Labels, rng: Generator) -> tuple[Curve, Curve]:
    """For each sung frame, the spoken frame that it comes from and its pitch. Every vowel becomes a note."""
    lowest = np.exp(rng.uniform(np.log(100), np.log(HIGHEST_NOTE_HZ / 1.7)))
    beat, degree = rng.uniform(14, 45), int(rng.integers(8))
    sources, semitones = [], []
    for start, end in runs_of(phones):
        frames = np.arange(start, end, dtype=np.float64)
        notes = np.full(len(frames), degree)
        if _IS_VOWEL[phones[start]] and end - start >= 5:
            held = max(end - start, int(beat * rng.choice([1, 2, 4, 8], p=[0.5, 0.3, 0.14, 0.06])))
            # The glides in and out keep their speed, and the middle is drawn out.
            edge = 0.35 * (end - start)
            frames = np.interp(
                np.arange(held), [0, edge, held - edge, held], [start, start + edge, end - edge, end - 1]
            )
            notes = np.clip(degree + np.cumsum(rng.integers(-2, 3, 3)), 0, 7)[: 1 + (held > 60) * rng.integers(3)]
            degree, notes = int(notes[-1]), notes[np.arange(held) * len(notes) // held]
        sources.append(frames)
        semitones.append(_MAJOR_SCALE[notes])
    tune = np.convolve(np.pad(np.concatenate(semitones), 4, "edge"), np.hanning(9) / 4, "valid")
    phase = np.cumsum(rng.normal(rng.uniform(0.3, 0.44), 0.04, len(tune)))
    tune += rng.uniform(0, 0.9) * np.sin(phase) + rng.normal(0, 0.05, len(tune))
    return np.concatenate(sources), np.minimum(HIGHEST_NOTE_HZ, lowest * 2 ** (tune / 12))


def _at(rows: Curve, places: Curve) -> Curve:
    below = np.minimum(places.astype(int), len(rows) - 2)
    share = np.minimum(places - below, 1)[:, None]
    return np.ascontiguousarray(rows[below] * (1 - share) + rows[below + 1] * share)


def _revoice(number: int, source: Path, kind: str, cache_folder: Path, seed: int) -> None:
    out = clip_file(cache_folder, "clips", kind, str(number))
    if out.exists():
        return
    rng, clip = np.random.default_rng([seed, number]), load(source)
    phones = clip["rough"][: SOURCE_FRAMES[kind]]
    samples = to_samples(clip["pcm"][: len(phones) * HOP]).astype(np.float64)
    pitch, times = pyworld.dio(samples, RATE, frame_period=1000 * HOP / RATE)
    pitch = pyworld.stonemask(samples, pitch, times, RATE)
    if np.count_nonzero(pitch) < 20:
        return
    envelope, breath = (measure(samples, pitch, times, RATE) for measure in (pyworld.cheaptrick, pyworld.d4c))
    usual = np.median(pitch[pitch > 0])
    if kind == "song":
        frames, new_pitch = _melody(phones, rng)
        vowel = _IS_VOWEL[phones[frames.round().astype(int)]]
        new_pitch *= vowel | (pitch[frames.round().astype(int)] > 0)
    else:
        frames = np.arange(0, len(phones) - 1, rng.uniform(0.75, 1.05))
        vowel = np.zeros(len(frames), dtype=bool)
        new_pitch = rng.uniform(220, 430) * (pitch[frames.round().astype(int)] / usual) ** rng.uniform(0.8, 1.4)
    if not new_pitch.any():
        return
    # A higher voice comes from a shorter vocal tract, up to a child's.
    smallness = np.clip((np.median(new_pitch[new_pitch > 0]) / usual) ** rng.uniform(0.1, 0.3), 0.9, 1.35)
    envelope = np.exp(_at(_at(np.log(envelope), frames).T, np.arange(envelope.shape[1]) / smallness).T)
    breath = _at(breath, frames) ** np.where(vowel, rng.uniform(1, 2), 1)[:, None]
    breath[vowel] = np.minimum(breath[vowel], np.linspace(0.01, 0.9, breath.shape[1]))
    sound = pyworld.synthesize(np.minimum(new_pitch, 1200), np.ascontiguousarray(envelope), breath, RATE, 10.0)
    labels = phones[frames.round().astype(int)][: len(sound) // HOP]
    if (labels != SILENCE).any():
        pcm = to_pcm(sound[: len(labels) * HOP] * 0.5 / np.abs(sound).max())
        save(out, pcm=pcm, language=clip["language"], words=np.array([], dtype=str), rough=labels)


def revoice(cache_folder: Path, seed: int, jobs: int) -> None:
    """Add the sets `song` and `high` to the cache, from clips that have rough labels."""
    paths = [
        clip_file(cache_folder, "clips", speech_set, name)
        for speech_set in ("train", "train-world")
        for name in clip_names(cache_folder, "clips", speech_set)
        if not is_held_out(speech_set, name)
    ]
    sources = [path for path in paths if len(np.load(path)["rough"])]
    rng = np.random.default_rng(seed)
    with ProcessPoolExecutor(jobs) as pool:
        for kind, count in CLIPS.items():
            chosen = [sources[i] for i in rng.integers(len(sources), size=count)]
            list(pool.map(partial(_revoice, kind=kind, cache_folder=cache_folder, seed=seed), range(count), chosen))
