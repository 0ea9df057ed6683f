"""Made-up vowels, said alone or sung: the first thing that people try, and one that read books lack."""

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from .corpus import HOP, RATE, Signal
from .phones import PHONES, SILENCE, Labels

# The range of a man's first three formants, across languages.
_FORMANTS = {
    "AA": [(680, 850), (1050, 1450), (2350, 2700)],
    "EH": [(460, 600), (1700, 2000), (2400, 2700)],
    "IY": [(240, 330), (2050, 2400), (2750, 3200)],
    "AO": [(450, 570), (720, 950), (2350, 2650)],
    "UW": [(270, 360), (680, 1300), (2150, 2450)],
}


def _vowel(phone: str, frames: int, pitch: float, size: float, rng: Generator) -> Signal:
    time = np.arange(frames * HOP) / RATE
    drift = np.interp(time, np.linspace(0, time[-1], 4), rng.normal(0, 0.05, 4))
    vibrato = rng.uniform(0.003, 0.04) * np.sin(2 * np.pi * rng.uniform(4, 7) * time)
    cycle = np.cumsum(pitch * (1 + drift + vibrato) / RATE) % 1 / rng.uniform(0.45, 0.85)
    flow = np.where(cycle < 1, cycle**2 * (1 - cycle), 0)
    sound = lfilter([1, -1], [1, -rng.uniform(-0.3, 0.7)], flow)
    sound += rng.standard_normal(len(time)) * sound.std() * 10 ** rng.uniform(-2.3, -1)
    for number, (low, high) in enumerate([*_FORMANTS[phone], (3200, 3700), (4200, 4700), (5200, 5700)]):
        radius = np.exp(-np.pi * rng.uniform(50, 120) * (1 + number / 2) / RATE)
        turn = 2 * np.pi * min(7600, rng.uniform(low, high) / size) / RATE
        sound = lfilter([1], [1, -2 * radius * np.cos(turn), radius**2], sound)
    envelope = np.minimum(1, np.minimum(time, time[::-1]) / rng.uniform(0.01, 0.05))
    return np.asarray(sound / sound.std() * envelope * 10 ** rng.uniform(-1.6, -1.2), dtype=np.float32)


def held_vowels(rng: Generator) -> tuple[Signal, Labels]:
    """A few vowels in one voice, with their labels."""
    smallness = rng.random()
    size = 1.05 - 0.3 * smallness
    pitch = 100 * 3**smallness * np.exp(rng.normal(0.05, 0.18))
    sounds, phones = [], []
    for phone in rng.choice(list(_FORMANTS), 4):
        pause, frames = int(rng.choice([0, 15, 50])), int(np.exp(rng.uniform(np.log(20), np.log(550))))
        sounds += [np.zeros(pause * HOP, dtype=np.float32), _vowel(phone, frames, pitch, size, rng)]
        phones += [SILENCE] * pause + [PHONES.index(phone)] * frames
    return np.concatenate(sounds), np.array(phones, dtype=np.uint8)
