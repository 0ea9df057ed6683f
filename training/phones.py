"""The phone set, and the viseme that each phone shows."""

import numpy as np
from numpy.typing import NDArray

VISEMES = "sil PP FF TH DD kk CH SS nn RR aa E I O U".split()
# The network also tells these phones from the rest of their viseme, as the mouth moves differently for them.
FINER_PHONES = ["AH", "L"]
CLASSES = VISEMES + FINER_PHONES

# The first viseme is the target; the others also look right.
_SHAPES = {
    "SIL": "sil",
    "P B M": "PP",
    "F V": "FF",
    "TH DH": "TH",
    "T D": "DD",
    "L": "DD nn",
    "N": "nn",
    "NG": "nn kk",
    "K G": "kk",
    "HH": "kk aa E I O U",
    "CH JH SH ZH": "CH",
    "S Z": "SS",
    "R ER": "RR",
    "W UW UH": "U",
    "Y IY": "I",
    "AA AE AH": "aa",
    "AY": "aa I",
    "EH": "E",
    "EY IH": "E I",
    "AO": "O",
    "OW": "O U",
    "OY": "O I",
    "AW": "O aa U",
}
SHAPES = {phone: shapes.split() for group, shapes in _SHAPES.items() for phone in group.split()}
PHONES = ["SIL", *sorted(SHAPES.keys() - {"SIL"})]
SILENCE = 0
VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split()

Labels = NDArray[np.uint8]


def runs_of(phones: Labels) -> list[tuple[int, int]]:
    """The first frame of each phone, and the frame after its last."""
    starts = np.flatnonzero(np.diff(phones, prepend=255)).tolist()
    return list(zip(starts, [*starts[1:], len(phones)], strict=True))
