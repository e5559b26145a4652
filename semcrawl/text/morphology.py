"""Spelling and inflection in languages other than English.

simplemma's dictionaries give the lemmas of some 50 languages. Snowball's stemmers, for some 30,
cover the words that a dictionary lacks.
"""

import unicodedata
from functools import cache

import Stemmer

from semcrawl.text.tokens import LONGEST_WORD, fold, lower

_DICTIONARY_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs"}
_STEMMER_CODES = {"bs": "sr", "hr": "sr", "nb": "no", "nn": "no"}
_DOTLESS_I = str.maketrans("Iİ", "ıi")
_INTERCHANGEABLE = str.maketrans({"œ": "oe", "أ": "ا", "إ": "ا", "آ": "ا", "ى": "ي"})
"""Letters that writers put for each other, without making another word."""


@cache
def dictionary_languages() -> tuple[str, ...]:
    """The languages that have a dictionary."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return *sorted(SUPPORTED_LANGUAGES), *_DICTIONARY_CODES


class Morphology:
    """One language's words. With neither dictionary nor stemmer, a word has only one form."""

    def __init__(self, language: str) -> None:
        import simplemma  # It is slow to import, and an English crawl has no use for it.

        self.language = language
        self._simplemma = simplemma
        has_dictionary = language in dictionary_languages()
        self._dictionary = _DICTIONARY_CODES.get(language, language) if has_dictionary else ""
        try:
            self._stem = Stemmer.Stemmer(_STEMMER_CODES.get(language, language)).stemWord
        except KeyError:
            self._stem = str

    def lemma(self, written: str) -> str:
        """The word as a dictionary lists it, in lower case."""
        word = self._lower(written)
        # Labels are mostly nouns, which German tells from verbs by a capital.
        return self._look_up(word.capitalize() if self.language == "de" else word)

    def stem(self, written: str) -> str:
        """The word without its endings, in lower case. It needs no dictionary."""
        return str(self._stem(self._lower(written)))

    def key(self, written: str) -> str:
        """A coarse index key. The forms of a word have the same key, as may some other words."""
        return fold(self._stem(self.lemma(written)))

    def is_form_of(self, written: str, label: str) -> bool:
        """Whether the two are forms of one word: "Farben" and "Farbe", not "sade" and "säde"."""
        word, label = self._lower(written), self._lower(label)
        if not self._lemmas(word).isdisjoint(self._lemmas(label)):
            return True
        shorter, longer = sorted((word, label), key=len)
        unknown = [each for each in (word, label) if not self._is_known(each)]
        if self._stem(word) == self._stem(label):
            # A dictionary gives one lemma, and may take a plural for a form of a verb.
            has_affix = _comparable(shorter) in _comparable(longer)
            return bool(unknown) or (has_affix and self.lemma(longer) != longer)
        # Accents may be left out, as on capitals, unless that spells another word.
        is_unaccented = any(each.casefold() == fold(each) for each in unknown)
        if not (self._dictionary and is_unaccented):
            return False
        return self.key(word) == self.key(label)

    def _lower(self, written: str) -> str:
        word = unicodedata.normalize("NFC", written[:LONGEST_WORD])
        return lower(word.translate(_DOTLESS_I) if self.language in ("tr", "az") else word)

    def _lemmas(self, word: str) -> set[str]:
        return set(map(_comparable, (word, self._look_up(word), self.lemma(word))))

    def _look_up(self, word: str) -> str:
        if not (self._dictionary and word):
            return word
        # Without `low_memory`, the Finnish dictionary alone takes 440 MB.
        return self._lower(self._simplemma.lemmatize(word, self._dictionary, low_memory=True))

    def _is_known(self, word: str) -> bool:
        return bool(self._dictionary and word) and self._simplemma.is_known(
            word, self._dictionary, low_memory=True
        )


def _comparable(word: str) -> str:
    return word.casefold().translate(_INTERCHANGEABLE)


morphology = cache(Morphology)
