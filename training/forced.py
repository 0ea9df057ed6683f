"""Forced alignment: the likeliest way through a transcript, given each frame's chances of the phones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .phones import PHONES, SILENCE, Labels

SHORTEST_PHONE_FRAMES = 3
# In nats, so that the closure of a stop is not taken for a pause.
PAUSE_COST = 4.0

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class _Step:
    """One phone of the transcript. Scores are indexed by the number of frames used up."""

    phone: int
    before: list["_Step"]
    starts: Scores
    ends: Scores


def force(log_chances: NDArray[np.float32], words: list[str]) -> Labels | None:
    """A phone for each frame, or None if there are too few. A word is its pronunciations: `DH AH|DH IY`."""
    frames = len(log_chances)
    totals = np.pad(np.cumsum(log_chances.T, axis=1, dtype=np.float64), ((0, 0), (1, 0)))

    def step(phone: int, before: list[_Step], cost: float = 0) -> _Step:
        starts = np.maximum.reduce([earlier.ends for earlier in before]) - totals[phone] - cost
        ends = np.full(frames + 1, -np.inf)
        ends[SHORTEST_PHONE_FRAMES:] = np.maximum.accumulate(starts)[:-SHORTEST_PHONE_FRAMES]
        return _Step(phone, before, starts, ends + totals[phone])

    first = _Step(SILENCE, [], totals[SILENCE], totals[SILENCE])
    latest = [first]
    for word in words:
        said = []
        for way in word.split("|"):
            before = latest
            for phone in way.split():
                before = [step(PHONES.index(phone), before)]
            said += before
        latest = [*said, step(SILENCE, said, PAUSE_COST)]

    labels, end = np.full(frames, SILENCE, dtype=np.uint8), frames
    while (best := max(latest, key=lambda candidate: candidate.ends[end])) is not first:
        if best.ends[end] == -np.inf:
            return None
        start = int(best.starts[: end - SHORTEST_PHONE_FRAMES + 1].argmax())
        labels[start:end] = best.phone
        latest, end = best.before, start
    return labels
