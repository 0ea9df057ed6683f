"""Decodes every clip and spells out its transcript. PocketSphinx labels some, for the teacher to start from."""

import re
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import count, takewhile
from pathlib import Path

import numpy as np
from pocketsphinx import Decoder

from .cache import clip_file, is_held_out, save
from .corpus import HOP, RATE, Utterance, read_audio, to_pcm
from .phones import PHONES, SILENCE
from .pronounce import pronounce

# This aligner gives a longer phone only where it is lost.
LONGEST_PHONE_FRAMES = 45
# It is slow, and the teacher learns enough from one clip in so many to label the rest.
ROUGH_EVERY = 2


@cache
def _decoder() -> Decoder:
    return Decoder(samprate=RATE, lm=None, bestpath=False, loglevel="FATAL")


def _dictionary_words(utterance: Utterance) -> list[str]:
    """The transcript as words of the decoder's dictionary, adding those it lacks."""
    decoder = _decoder()

    def entry(phones: list[str]) -> str:
        word = "_" + "_".join(phones)
        if decoder.lookup_word(word) is None:
            decoder.add_word(word, " ".join(phones), False)
        return word

    if utterance.language != "en":
        return [entry(phones) for phones in pronounce(utterance.text, utterance.language)]
    words: list[str] = []
    for word in re.findall(r"[\w']+", utterance.text.lower()):
        words += [word] if decoder.lookup_word(word) else map(entry, pronounce(word, "en"))
    return words


def _ways_to_say(word: str) -> list[str]:
    ways = (_decoder().lookup_word(f"{word}({n})" if n > 1 else word) for n in count(1))
    return list(takewhile(bool, ways))


def _rough_labels(words: list[str], pcm: bytes) -> list[int]:
    """A phone for each 10 ms frame, or none where the aligner is lost."""
    decoder = _decoder()

    def decode() -> None:
        decoder.start_utt()
        decoder.process_raw(pcm, full_utt=True)
        decoder.end_utt()

    try:
        decoder.set_align_text(" ".join(words))
        decode()
        decoder.set_alignment()
        decode()
        spans = [(phone.name, phone.duration) for phone in decoder.get_alignment().phones()]
    except RuntimeError:
        return []
    if any(name in PHONES[1:] and frames > LONGEST_PHONE_FRAMES for name, frames in spans):
        return []
    labels = [PHONES.index(name) if name in PHONES else SILENCE for name, frames in spans for _ in range(frames)]
    # The aligner stamps a frame at the start of its window, one frame early.
    return labels[:1] + labels if any(labels) else []


def _prepare(utterance: Utterance, speech_set: str, cache_folder: Path) -> None:
    out = clip_file(cache_folder, "clips", speech_set, utterance.name)
    if out.exists():
        return
    pcm = to_pcm(read_audio(utterance.path))
    words = _dictionary_words(utterance) if utterance.text else []
    chosen = zlib.crc32(utterance.name.encode()) % ROUGH_EVERY == 0 or is_held_out(speech_set, utterance.name)
    labels = _rough_labels(words, pcm.tobytes()) if chosen and words else []
    frames = min(len(labels) or len(pcm), len(pcm) // HOP)
    save(
        out,
        pcm=pcm[: frames * HOP],
        language=utterance.language,
        words=np.array(["|".join(_ways_to_say(word)) for word in words], dtype=str),
        rough=np.array(labels[:frames], dtype=np.uint8),
    )


def align(speech_set: str, utterances: list[Utterance], cache_folder: Path, jobs: int) -> None:
    """Prepare every clip that is not yet in the cache."""
    with ProcessPoolExecutor(jobs) as pool:
        list(pool.map(partial(_prepare, speech_set=speech_set, cache_folder=cache_folder), utterances, chunksize=8))
    print(f"{speech_set}: {len(utterances)} clips", flush=True)
