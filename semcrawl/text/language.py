"""Identifies a text's language, with Chromium's Compact Language Detector 2."""

import re
from collections.abc import Sequence
from functools import lru_cache

import pycld2

UNDETERMINED = "und"

_SAMPLES, _SAMPLE_LENGTH = 8, 250
_CACHED_SAMPLES = 64
"""Several steps of a page's analysis ask for its language, and a batch takes each together."""
_REFUSED = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
"""Holds all that CLD2 refuses: control characters, surrogates and non-characters."""
_MIN_BYTES = 30
"""In fewer bytes of words, a name passes for a language: CLD2 is sure that "Aquarium" is Latin."""
_MIN_TRANSLATED_PERCENT = 25
_STANDARD_CODES = {"iw": "he", "jw": "jv", "no": "nb", "un": UNDETERMINED}


def language_of(text: str, expected: Sequence[str] = ("en",)) -> str:
    """The ISO 639 code of a text's main language, out of some 160.

    A text that is too short to tell gets the likeliest of the `expected`, or else the first.
    A partly translated text gets its expected language, even if most of it is still in English.
    """
    step = max(_SAMPLE_LENGTH, len(text) // _SAMPLES)
    sample = "".join(text[at : at + _SAMPLE_LENGTH] for at in range(0, len(text), step))
    size, ((main, _), (second, percent), _) = _detect(sample, best_effort=False)
    if main == "en" and second in expected and percent >= _MIN_TRANSLATED_PERCENT:
        return second
    if main != UNDETERMINED and size >= _MIN_BYTES:
        return main
    guesses = (language for language, _ in _detect(sample, best_effort=True)[1])
    return next((language for language in guesses if language in expected), expected[0])


def primary_language(tag: str) -> str:
    """The language that a tag names, whatever its region or script: `en` for `en-GB`."""
    code = tag.replace("_", "-").partition("-")[0].lower()
    return _STANDARD_CODES.get(code, code)


@lru_cache(_CACHED_SAMPLES)
def _detect(sample: str, *, best_effort: bool) -> tuple[int, list[tuple[str, int]]]:
    """The bytes of its words, and the three likeliest languages, each with its percentage."""
    readable = _REFUSED.sub(" ", sample)
    _, size, found = pycld2.detect(readable, isPlainText=True, bestEffort=best_effort)
    return size, [(primary_language(code), percent) for _, code, percent, _ in found]
