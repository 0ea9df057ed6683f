"""What lies between a mouth and the analysis: rooms, noise and microphones."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter, oaconvolve

from .corpus import RATE, Signal, audio_files, read_audio
from .features import BANDS, BINS, mel_bank, power_spectra

_HERTZ = np.arange(BINS) * RATE / 2 / BINS + 1


def _made_up_noise(kind: int, rng: Generator) -> Signal:
    """Eight seconds of hiss, hum, clicks or chords."""
    time = np.arange(8 * RATE, dtype=np.float32) / RATE
    hiss = lfilter([1], [1, -rng.uniform(0, 0.99)], rng.standard_normal(len(time)))
    sound = hiss
    if kind == 1:
        base = rng.choice([50, 60, 100, 120, rng.uniform(40, 400)])
        roll_off = rng.uniform(0.3, 2)
        partials = (rng.random() / k**roll_off * np.sin(2 * np.pi * k * base * time) for k in range(1, 16))
        sound = sum(partials) + hiss / hiss.std() * 10 ** rng.uniform(-3, -0.5)
    elif kind == 2:
        strikes = (rng.random(len(time)) < rng.uniform(1, 10) / RATE) * rng.random(len(time))
        sound = hiss * (lfilter([1], [1, -np.exp(-1 / rng.uniform(3, 400))], strikes) + 1e-3)
    elif kind == 3:
        sound = hiss * 1e-3
        for _ in range(24):
            start, length = rng.integers(7 * RATE), rng.integers(RATE // 5, RATE)
            phase = 2 * np.pi * 110 * 2 ** (rng.integers(36) / 12) * time[:length]
            note = sum(rng.random() / k * np.sin(k * phase) for k in range(1, 9))
            sound[start : start + length] += note * np.hanning(length) ** 0.3
    return np.asarray(sound / sound.std() * 0.05, dtype=np.float32)


def _made_up_strings(rng: Generator) -> Signal:
    """Eight seconds of bowed parts with vibrato, in a hall: the music that is most like a voice."""
    time = np.arange(8 * RATE) / RATE
    sound = np.zeros(len(time))
    for octave in rng.uniform(0, 3.5, rng.integers(1, 5)):
        note = np.cumsum(rng.random(len(time)) < rng.uniform(0.7, 7) / RATE)
        semitones = np.cumsum(rng.integers(-4, 5, note[-1] + 1)) % 14
        glide = np.exp(-1 / rng.uniform(30, 400))
        tune = lfilter([1 - glide], [1, -glide], semitones[note])
        bowing = lfilter([1 - glide], [1, -glide], (rng.random(note[-1] + 1) ** 2)[note])
        for _ in range(rng.integers(1, 6)):
            vibrato = rng.uniform(0.05, 0.4) * np.sin(2 * np.pi * (rng.uniform(5, 7) * time + rng.random()))
            hertz = 70 * 2 ** (octave + (tune + vibrato + rng.normal(0, 0.08)) / 12)
            sound += bowing * (np.cumsum(hertz / RATE) % 1 - 0.5)
    for hertz in (rng.uniform(250, 550), rng.uniform(700, 1500), rng.uniform(1800, 3200)):
        radius = np.exp(-np.pi * hertz * rng.uniform(0.1, 0.5) / RATE)
        sound += lfilter(
            [3 - 3 * radius, 0, 3 * radius - 3], [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2], sound
        )
    sound = oaconvolve(lfilter([1], [1, -rng.uniform(0, 0.9)], sound), _made_up_room(rng))[: len(time)]
    return np.asarray(sound / sound.std() * 0.05, dtype=np.float32)


def _made_up_room(rng: Generator) -> Signal:
    length = int(rng.uniform(0.1, 0.7) * RATE)
    tail = lfilter([1], [1, -rng.uniform(0, 0.7)], rng.standard_normal(length))
    tail *= np.exp(-6.9 * np.arange(length) / length)
    tail[: rng.integers(20, 200)] = 0
    tail *= 10 ** (-rng.uniform(-2, 15) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return np.asarray(tail, dtype=np.float32)


class Surroundings:
    def __init__(self, corpus: Path, speech: list[Signal], rng: Generator) -> None:
        self.rng = rng
        banks = [mel_bank(warp) for warp in (0.7, 0.85, 1, 1.2, 1.45)]
        recorded = [power_spectra(read_audio(path)) for path in audio_files(corpus / "noise")]
        self.recorded = [power @ bank for power in recorded for bank in banks]
        self.made_up = [power_spectra(_made_up_noise(i % 4, rng)) @ banks[2] for i in range(80)]
        pieces = [power_spectra(read_audio(path)) for path in audio_files(corpus / "music")]
        self.music = [power @ bank for power in pieces for bank in banks]
        self.music += [power_spectra(_made_up_strings(rng)) @ banks[2] for _ in range(120)]
        rooms = [read_audio(path) for path in audio_files(corpus / "rooms")]
        # Cut each at its direct sound, so that the labels stay in time.
        self.rooms = [room[np.abs(room).argmax() :] for room in rooms]
        self.rooms += [_made_up_room(rng) for _ in range(100)]
        self.bank = banks[2]
        self.speech = [power_spectra(self.reverberate(samples)) @ self.bank for samples in speech]

    def reverberate(self, samples: Signal) -> Signal:
        room = self.rooms[self.rng.integers(len(self.rooms))]
        return np.asarray(oaconvolve(samples, room)[: len(samples)], dtype=np.float32)

    def noise(self, frames: int, music_share: float) -> Signal:
        """Mel power with a mean total of 1."""
        if self.rng.random() < music_share:
            return self._stretch(self.music, frames)
        if self.rng.random() < 0.08:
            return self.voices(frames, int(self.rng.integers(5, 10)))
        return self._stretch(self.recorded if self.recorded and self.rng.random() < 0.65 else self.made_up, frames)

    def voices(self, frames: int, count: int) -> Signal:
        """Other people across the room."""
        return np.asarray(np.mean([self._stretch(self.speech, frames) for _ in range(count)], axis=0))

    def _stretch(self, pool: list[Signal], frames: int) -> Signal:
        source = pool[self.rng.integers(len(pool))]
        speed = self.rng.uniform(0.7, 1.3)
        rows = (self.rng.integers(len(source)) + np.arange(frames) * speed).astype(int) % len(source)
        mel = source[rows] * self._colour(6)
        return np.asarray(mel / (mel.sum(axis=1).mean() + 1e-9), dtype=np.float32)

    def microphone(self) -> Signal:
        """A gain for each band: a coloured response, at times band-limited as on a telephone."""
        response = np.ones(BINS)
        draw = self.rng.random()
        if draw < 0.16:
            top = self.rng.uniform(3300, 4000) if draw < 0.11 else self.rng.uniform(4000, 7500)
            response /= 1 + (_HERTZ / top) ** self.rng.uniform(16, 80)
        if draw < 0.08 or draw > 0.9:
            response /= 1 + (self.rng.uniform(100, 350) / _HERTZ) ** self.rng.uniform(4, 8)
        passed = response @ self.bank / self.bank.sum(axis=0)
        return np.asarray(passed * self._colour(3), dtype=np.float32)

    def _colour(self, decibels: float) -> Signal:
        curve = np.interp(np.arange(BANDS), np.linspace(0, BANDS, 6), self.rng.normal(0, decibels, 6))
        return np.asarray(10 ** (curve / 10), dtype=np.float32)
