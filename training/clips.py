"""Speech as the shipped network learns it: samples, and what the teacher says of every frame."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .cache import clip_file, clip_names, is_held_out, load
from .phones import CLASSES, FINER_PHONES, PHONES, SHAPES, VOWELS, Labels, runs_of

# The rest of a target is the aligned phone, which knows the transcript.
TEACHER_SHARE = 0.3

_BREATH = PHONES.index("HH")
_CLASS_OF_PHONE = np.eye(len(CLASSES), dtype=np.float32)[
    [CLASSES.index(phone if phone in FINER_PHONES else SHAPES[phone][0]) for phone in PHONES]
]

# A row for each frame: its phone, and then the chance of each class in 255ths.
Lessons = NDArray[np.uint8]


def lessons_of(phones: Labels, chances: NDArray[np.uint8] | None = None) -> Lessons:
    """H has no shape of its own, so it takes that of the vowel after it."""
    shown = phones.copy()
    for start, end in runs_of(phones)[:-1]:
        if phones[start] == _BREATH and PHONES[phones[end]] in VOWELS and PHONES[phones[end]] != "ER":
            shown[start:end] = phones[end]
    targets = 255 * _CLASS_OF_PHONE[shown]
    if chances is not None:
        heard = np.where(np.arange(len(PHONES)) == _BREATH, 0, chances).astype(np.float32) @ _CLASS_OF_PHONE
        targets = targets * (1 - TEACHER_SHARE * heard.sum(axis=1, keepdims=True) / 255) + TEACHER_SHARE * heard
    return np.column_stack([phones, np.clip(targets.round(), 0, 255).astype(np.uint8)])


def pause(frames: int) -> Lessons:
    return np.repeat(lessons_of(np.zeros(1, dtype=np.uint8)), frames, axis=0)


@dataclass(frozen=True)
class Clip:
    pcm: NDArray[np.int16]
    lessons: Lessons


def load_clips(cache: Path, labels_stage: str, speech_set: str) -> list[Clip]:
    clips = []
    for name in clip_names(cache, labels_stage, speech_set):
        if not is_held_out(speech_set, name):
            labels = load(clip_file(cache, labels_stage, speech_set, name))
            clip = load(clip_file(cache, "clips", speech_set, name))
            # On the speech that it was made for, the English aligner is a second opinion worth having.
            phones = clip["rough"] if speech_set == "train" and len(clip["rough"]) else labels["phones"]
            clips.append(Clip(clip["pcm"], lessons_of(phones, labels["chances"])))
    return clips
