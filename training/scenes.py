"""Draws endless training scenes: a labelled clip, or none, in random surroundings."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from .clips import Lessons, lessons_of, load_clips, pause
from .corpus import HOP, Signal, to_samples
from .features import FLOOR, mel_bank, network_input, power_spectra
from .held_vowels import held_vowels
from .phones import SILENCE
from .surroundings import Surroundings
from .voice_changes import repitch, retime, whisper

# Of the clips drawn. English ones are the longest, so they make two thirds of the time.
SHARES = {
    "train": 0.48,
    "train-world": 0.22,
    "train-children": 0.1,
    "singing": 0.008,
    "synthetic": 0.11,
    "song": 0.032,
    "high": 0.05,
}
NO_SPEECH_SHARE = 0.07
HELD_VOWELS_SHARE = 0.015


class Scenes:
    def __init__(self, corpus: Path, cache: Path, labels_stage: str, rng: Generator) -> None:
        self.rng = rng
        self.sets = {name: clips for name in SHARES if (clips := load_clips(cache, labels_stage, name))}
        self.surroundings = Surroundings(corpus, [to_samples(clip.pcm) for clip in self.sets["train"][::40]], rng)
        shares = np.array([SHARES[name] for name in self.sets])
        self.shares = shares / shares.sum()
        warps = np.concatenate([np.geomspace(0.87, 1.15, 29), np.geomspace(1.17, 1.35, 3), np.ones(8)])
        self.banks = [mel_bank(warp) for warp in warps]

    def draw(self, fresh: bool) -> tuple[Signal, Lessons]:
        """Network input and lessons. A scene that is not `fresh` follows other sound."""
        rng = self.rng
        if rng.random() < NO_SPEECH_SHARE:
            lessons = pause(int(rng.integers(300, 1500)))
            mel = self.surroundings.noise(len(lessons), music_share=0.65)
        else:
            mel, lessons = self._speech()
            if rng.random() < 0.45:
                if rng.random() < 0.08:
                    noise = self.surroundings.voices(len(lessons), 1) * np.float32(10 ** (-rng.uniform(15, 30) / 10))
                else:
                    noise = self.surroundings.noise(len(lessons), music_share=0.42)
                    noise *= np.float32(10 ** (-rng.uniform(4, 30) / 10))
                interference = rng.uniform(-0.55, 0.55, mel.shape).astype(np.float32)
                mel = mel + noise + 2 * np.sqrt(mel * noise) * interference
        # A total of 1 is about -45 dBFS.
        mel = mel * self.surroundings.microphone() * np.float32(10 ** (rng.uniform(-15, 35) / 10))
        if rng.random() < 0.3:
            mel += rng.gamma(4, 10 ** rng.uniform(-8.5, -6.5), mel.shape).astype(np.float32)
        if fresh:
            return network_input(mel), lessons
        louder_before = rng.uniform(2, 12) if rng.random() < 0.15 else rng.normal(-1, 2)  # at times, a bang
        return network_input(mel, np.log(mel + FLOOR).mean(axis=1).max() + louder_before), lessons

    def _clip(self) -> tuple[Signal, Lessons]:
        if self.rng.random() < HELD_VOWELS_SHARE:
            samples, phones = held_vowels(self.rng)
            return samples, lessons_of(phones)
        clips = list(self.sets.values())[self.rng.choice(len(self.sets), p=self.shares)]
        clip = clips[self.rng.integers(len(clips))]
        return to_samples(clip.pcm), clip.lessons

    def _speech(self) -> tuple[Signal, Lessons]:
        """Mel power with a mean total of 1 during speech."""
        rng = self.rng
        samples, lessons = self._clip()
        if rng.random() < 0.14:
            samples = self.surroundings.reverberate(samples)
        if rng.random() < 0.04:
            limit = np.abs(samples).max() * rng.uniform(0.1, 0.6)
            samples = np.clip(samples, -limit, limit)
        ends = retime(lessons[:, 0], np.exp(rng.normal(0, 0.1)), rng.random() < 0.04, rng)
        lessons = lessons[(ends - HOP // 2) // HOP]
        phones = lessons[:, 0]
        power = power_spectra(samples, ends)
        change = rng.random()
        if change < 0.06:
            power = (repitch if change < 0.035 else whisper)(power, phones, rng)
        mel = power @ self.banks[rng.integers(len(self.banks))]
        speech = phones != SILENCE
        mel /= mel[speech].sum(axis=1).mean() + 1e-9
        if rng.random() < 0.1:  # a noise gate, or a synthetic voice's dead pauses
            mel[np.convolve(speech, np.ones(5), "same") == 0] = 0
        if rng.random() < 0.25:  # synthetic speech often starts with no pause
            first = max(0, int(speech.argmax()) - int(rng.integers(4)))
            first = int(rng.integers(len(phones) // 3 + 1)) if rng.random() < 0.25 else first  # or in mid-word
            mel, lessons = mel[first:], lessons[first:]
        elif rng.random() < 0.12:
            frames = int(rng.integers(20, 300))
            mel, lessons = np.pad(mel, ((frames, 0), (0, 0))), np.concatenate([pause(frames), lessons])
        # Scenes are cut to whole chunks, which would lose the ends of phrases.
        after = int(rng.integers(100, 300)) if rng.random() < 0.08 else int(rng.integers(20, 60))
        hush = mel[np.argsort(mel.sum(axis=1))[rng.integers(len(mel) // 20 + 1, size=after)]]
        return np.concatenate([mel, hush]), np.concatenate([lessons, pause(after)])
