"""Turns one reader into many: other tempos, held vowels, other pitches, whispers."""

from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .corpus import HOP, RATE, Signal
from .features import BINS, WINDOW, power_spectra
from .phones import PHONES, VOWELS, Labels

_HOLDABLE = np.isin(PHONES, "AA AE AH AO EH ER IH IY OW UW M N".split())
_VOICED = np.isin(PHONES, [*VOWELS, "M", "N", "NG", "L", "R", "W", "Y"])
_PITCHES = np.geomspace(70, 800, 256)


def retime(phones: Labels, tempo: float, hold_vowels: bool, rng: Generator) -> NDArray[np.int64]:
    """Where each output frame's window ends in the clip. A held vowel wanders about its middle."""
    ends = np.arange(HOP, len(phones) * HOP, HOP * tempo)
    if hold_vowels:
        starts = np.flatnonzero(np.diff(phones, prepend=255))
        lengths = np.diff(starts, append=len(phones))
        long_enough = np.flatnonzero(_HOLDABLE[phones[starts]] & (lengths >= 10))
        for run in sorted(rng.permutation(long_enough)[:3], reverse=True):
            middle = (starts[run] + lengths[run] * 0.55) * HOP
            time = np.arange(int(np.exp(rng.uniform(np.log(30), np.log(500)))))
            wander = np.sin(time * rng.uniform(0.02, 0.3)) * lengths[run] * HOP * rng.uniform(0, 0.12)
            held = middle + wander + rng.uniform(-80, 80, len(time))
            ends = np.insert(ends, np.searchsorted(ends, middle), held)
    return ends.astype(np.int64)


@cache
def _smoother() -> Signal:
    distance = np.arange(BINS)[:, None] - np.arange(BINS)
    weights = np.exp(-0.5 * (distance / 3.0) ** 2) * (abs(distance) < 12)
    return np.asarray(weights / weights.sum(axis=0), dtype=np.float32)


@cache
def _combs() -> Signal:
    """The spectrum of a flat buzz at each pitch, as the analysis window sees it."""
    time = np.arange(len(WINDOW)) / RATE
    rng = np.random.default_rng(0)
    rows = []
    for pitch in _PITCHES:
        harmonics = np.arange(pitch, RATE / 2, pitch)[:, None]
        buzz = np.cos(2 * np.pi * (harmonics * time + rng.random(harmonics.shape))).sum(axis=0)
        power = power_spectra(buzz.astype(np.float32), np.array([len(WINDOW)]))[0]
        rows.append(power / power.mean() + 0.003)
    return np.stack(rows)


def repitch(power: Signal, phones: Labels, rng: Generator) -> Signal:
    """Keep the formants and replace the pitch, up to a child's or a singer's."""
    time = np.arange(len(power))
    melody = 25 * np.sin(time * rng.uniform(0, 0.04) + rng.uniform(0, 6))
    vibrato = rng.uniform(0, 4) * np.sin(time * 0.35)
    pitch = np.clip(rng.uniform(20, 215) + melody + vibrato, 0, len(_PITCHES) - 1).astype(int)
    voiced = _VOICED[phones]
    power[voiced] = (power[voiced] @ _smoother()) * _combs()[pitch[voiced]]
    return power


def whisper(power: Signal, phones: Labels, rng: Generator) -> Signal:
    """Keep the formants and replace the voice with breath, which is weak at the low end."""
    breath = rng.standard_exponential(power.shape, dtype=np.float32)
    low_cut = 1 / (1 + (rng.uniform(15, 35) / np.arange(1, BINS + 1)) ** 4)
    quieter = np.where(_VOICED[phones], 0.25, 1)[:, None]
    return np.asarray((power @ _smoother()) * breath * low_cut * quieter, dtype=np.float32)
