"""ARPAbet for words that the aligner's English dictionary lacks, by way of espeak-ng's IPA."""

import re
import subprocess
import unicodedata
from functools import cache
from typing import Any

_NEAREST = {
    "aɪ ai ɑi ʌɪ ɛɪ": "AY", "aʊ au ɑu ʌʊ œy": "AW", "ɔɪ ɔø ɔʏ oɪ": "OY", "eɪ ei e": "EY",
    "oʊ əʊ ou o": "OW", "tʃ tɕ ʈʂ c": "CH", "dʒ dʑ ɟ": "JH", "a ɑ ɒ ä": "AA", "æ": "AE",
    "ʌ ə ɐ ɤ": "AH", "ɔ": "AO", "ɛ": "EH", "ɜ ɝ ɚ ø œ": "ER", "ɪ ɨ ᵻ": "IH", "i": "IY",
    "ʊ ʏ ɵ ɯ": "UH", "u y ʉ": "UW", "b β ɓ": "B", "d ɖ ɗ ɾ": "D", "ð": "DH", "f ɸ": "F",
    "ɡ g ɣ": "G", "h x χ ħ ɦ": "HH", "k q": "K", "l ɫ ɭ ʎ ɬ": "L", "m ɱ": "M", "n ɲ ɳ ɴ": "N",
    "ŋ": "NG", "p": "P", "r ɹ ʁ ʀ ɻ ɽ": "R", "s": "S", "ʃ ʂ ɕ ç": "SH", "t ʈ": "T", "θ": "TH",
    "v ʋ": "V", "w ɥ": "W", "j ʝ": "Y", "z": "Z", "ʒ ʐ ʑ": "ZH",
}  # fmt: skip
_ARPABET = {ipa: phone for group, phone in _NEAREST.items() for ipa in group.split()}
_SYMBOL = re.compile("|".join(sorted(_ARPABET, key=len, reverse=True)))
_VOICES = {"en": "en-us", "zh": "cmn-latn-pinyin", "fr": "fr-fr"}

# Where espeak-ng's symbols would give the wrong lips: patterns in its IPA, and what is really said.
_MENDS = {
    "ja": [
        ("[ũɴ](?= ?[pbm])", "m"),  # ん takes the place of the next consonant
        ("ũ", "ɴ"),
        ("h(?=p)", ""),  # っ before P is one long closure
        ("ɸ(?=ɯ)", "h"),  # ふ is blown between the lips, with no bite
        ("ɸ", "w"),
    ],
    "zh": [
        ("ɜ", ""),  # the third tone is printed as this vowel
        ("o-", "ɤ"),  # pinyin's e is not rounded
        ("onɡ", "oŋ"),
    ],
    "vi": [("ɜ", ""), ("y", "ɨ")],
    "ru": [("y", "ɨ")],  # ы is not rounded
    "tr": [("ɯ", "ɨ")],
    "ca": [("[vʋ]", "b")],
    "es": [("m(?= ?f)", "n")],  # the lips do not meet before F
    "de": [("ɾ", "ɐ")],
}


@cache
def _japanese_tagger() -> Any:
    from fugashi import Tagger

    return Tagger()


def _readings(text: str, language: str) -> str:
    """Spell out scripts that espeak-ng cannot read."""
    if language == "zh":
        from pypinyin import Style, lazy_pinyin

        return " ".join(lazy_pinyin(text, style=Style.TONE3, neutral_tone_with_five=True))
    if language == "ja":
        return " ".join(word.feature.pron or word.surface for word in _japanese_tagger()(text))
    return text


@cache
def is_known(language: str) -> bool:
    voice = _VOICES.get(language, language)
    return subprocess.run(["espeak-ng", "-q", "-v", voice, ""], capture_output=True).returncode == 0


def pronounce(text: str, language: str) -> list[list[str]]:
    """The nearest ARPAbet phones of each word."""
    ipa = subprocess.run(
        ["espeak-ng", "-q", "--ipa", "-v", _VOICES.get(language, language), "--stdin"],
        input=_readings(text, language),
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    ipa = re.sub(r"\([a-z-]+\)|[ˈˌ]", "", unicodedata.normalize("NFC", ipa))
    for written, said in _MENDS.get(language, []):
        ipa = re.sub(written, said, ipa)
    ipa = re.sub("[ãẽĩõũ]", lambda nasal: unicodedata.normalize("NFD", nasal[0]), ipa)
    words = [[_ARPABET[symbol] for symbol in _SYMBOL.findall(word)] for word in ipa.split()]
    return [word for word in words if word]
