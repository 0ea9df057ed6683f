"""Finds what is wrong with a corpus before hours are spent on it."""

from pathlib import Path

from .corpus import CorpusError, Utterance, audio_files, read_index
from .pronounce import is_known

TRANSCRIBED_SETS = ("train", "train-world", "train-children")


def check_corpus(corpus: Path) -> dict[str, list[Utterance]]:
    """The sets of speech that `corpus` has. Only `train` must be there, but no set that is there may be empty."""
    for name in TRANSCRIBED_SETS:
        folder, index = corpus / name, corpus / f"{name}.tsv"
        if name == "train" or folder.exists() or index.exists():
            for needed in (folder, index):
                if not needed.exists():
                    raise CorpusError(f"{needed} is missing. docs/training.md shows the layout.")
    for name in (*TRANSCRIBED_SETS, "singing", "music", "noise", "rooms"):
        if (corpus / name).exists() and not audio_files(corpus / name):
            raise CorpusError(f"{corpus / name} holds no audio. Fill it, or remove it.")
    sets = {name: read_index(corpus / name) for name in (*TRANSCRIBED_SETS, "singing") if (corpus / name).exists()}
    for name, utterances in sets.items():
        if not utterances:
            raise CorpusError(f"{corpus / name}.tsv has no rows. Each is an id, a tab and the text.")
        for utterance in utterances:
            if utterance.text and not is_known(utterance.language):
                cure = "Name it by a code from `espeak-ng --voices`."
                raise CorpusError(f"{utterance.path.parent} is not named for a language that espeak-ng reads. {cure}")
    return sets
