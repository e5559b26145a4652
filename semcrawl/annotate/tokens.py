"""Cut a text into words, and fold a word's spelling, in any script."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SOFT_HYPHEN = "\u00ad"

_UNSEEN, _GAP, _LETTER, _ALONE = range(4)
_KINDS = np.zeros(0x110000, np.uint8)
"""The kind of each code point, filled in as they are met."""

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, and Korean none before a
# particle. There every character is a word, so that a label can match anywhere.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)
_INVISIBLE = SOFT_HYPHEN + "\u200c\u200d\u2060\ufeff"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
# Accents, and the optional vowel points of Hebrew and Arabic. Other scripts' marks are letters.
_IGNORED = re.compile(f"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u0652{_INVISIBLE}]")
_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_BROKEN_WORD = re.compile(f"(?<=[^\\W\\d_])[-{SOFT_HYPHEN}]\r?\n(?=[a-zß-ÿ])")


class Tokens(NamedTuple):
    """The words of a text as they are written, and where each lies."""

    words: list[str]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]


def tokenize(text: str) -> Tokens:
    """Runs of letters and digits. A word that is hyphenated over two lines is one word."""
    if "-\n" in text or "\r" in text or SOFT_HYPHEN in text:
        text = _BROKEN_WORD.sub(lambda match: SOFT_HYPHEN * len(match[0]), text)
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _kinds(codes)
    letter, alone = kinds == _LETTER, kinds == _ALONE
    if alone.any():
        starts = np.flatnonzero(letter[1:] & ~letter[:-1] | alone[1:])
        ends = np.flatnonzero(letter[:-1] & ~letter[1:] | alone[:-1])
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        return Tokens([text[start:end] for start, end in spans], starts, ends)
    edges = np.flatnonzero(letter[1:] != letter[:-1])
    spaced = np.maximum(codes * letter, np.uint32(ord(" ")))
    return Tokens(spaced.tobytes().decode("utf-32-le").split(), edges[::2], edges[1::2])


def split(text: str) -> list[str]:
    """The words of `tokenize`, found faster in a label or an anchor."""
    if len(text) < 500 and text.isascii() and "\n" not in text:
        return _ASCII_WORD.findall(text)
    return tokenize(text).words


def fold(word: str) -> str:
    """The word in lower case, without accents, ligatures or invisible characters."""
    if word.isascii():
        return word.lower()
    return _IGNORED.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_LETTERS)


def _kinds(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    kinds = _KINDS.take(codes)
    if kinds.all():
        return kinds
    for code in set(codes[kinds == _UNSEEN].tolist()):
        _KINDS[code] = _kind(chr(code))
    return _KINDS.take(codes)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character == "ʼ":  # A letter to Unicode, but typed as an apostrophe.
        return _GAP
    if category[0] in "LM" or category == "Nd" or character in _INVISIBLE + _SUBSCRIPTS:
        return _ALONE if UNSPACED.match(character) else _LETTER
    return _GAP
