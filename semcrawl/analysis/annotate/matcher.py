"""Finds where a text's words may spell a label, in one pass however many labels there are.

Each distinct stem in the labels gets a character of its own. A label is then a short string, a
page is a string with one character a word, and Aho-Corasick finds the one in the other. Stemming
over-matches, so each distinct surface form that it finds is then verified against the labels.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, Implementation

from semcrawl.analysis.annotate.candidates import SenseInventory, SurfaceForm
from semcrawl.analysis.annotate.variants import LabelVariant, has_language
from semcrawl.analysis.annotate.word_cache import WordCache
from semcrawl.base.memo import Memo
from semcrawl.text.inflection import stem
from semcrawl.text.morphology import Morphology
from semcrawl.text.tokens import Tokens, fold, is_word_boundary, spell_greek, split, text_of

_SUFFIX = re.compile(r"[+#*]*")
"""The signs that tell "C++" and "C#" from "C"."""
_NO_STEM = "\0"
_SURROGATES = range(0xD800, 0xE000)
_CHARACTERS = 0x110000 - len(_SURROGATES) - 1
_MAX_PATTERNS = 8
"""For one label, whose words may each have two stems."""
_MIN_WRAPPED_LINE = 40
"""In characters. A shorter line is taken for a heading or a list item, not for wrapped prose."""


@dataclass(slots=True)
class Match:
    """Words of a text that spell a label. Not frozen, which would treble the cost of making one."""

    first_word: int
    end_word: int
    start: int
    end: int
    surface: SurfaceForm


class LabelIndex:
    """The label variants by their stems. These are English, on top of any other `morphology`."""

    def __init__(self, variants: Sequence[LabelVariant], morphology: Morphology | None) -> None:
        self._morphology = morphology
        self._alphabet: dict[str, str] = {}
        # A dictionary is slow, and of no use for the labels of other languages.
        native, foreign = (
            Memo(partial(self._assign_characters, lemmatise=each), limit=_CHARACTERS).__getitem__
            for each in (True, False)
        )
        by_pattern: dict[str, list[LabelVariant]] = defaultdict(list)
        for variant in variants:
            is_native = morphology and has_language(variant.label, morphology.language)
            encode = native if is_native else foreign
            for pattern in islice(product(*map(encode, split(variant.text))), _MAX_PATTERNS):
                by_pattern["".join(pattern)].append(variant)
        by_pattern.pop("", None)
        self.groups = list(by_pattern.values())
        """Each group holds the variants that have one sequence of stems."""
        self._automaton = AhoCorasick(
            by_pattern, store_patterns=False, implementation=Implementation.ContiguousNFA
        )
        self._words = WordCache(self._code if morphology else self._english_code)

    def search(self, tokens: Tokens) -> list[tuple[int, int, int]]:
        """(group, first word, end word) wherever a group's stems occur: leftmost, then longest."""
        encoded = text_of(self._words.codes(tokens))
        found = self._automaton.find_matches_as_indexes(encoded, overlapping=True)
        found.sort(key=itemgetter(2), reverse=True)
        found.sort(key=itemgetter(1))
        return found

    def knows_words(self, text: str) -> bool:
        """Whether each of a text's words has the stem of a word of some label."""
        return all(self._code(word) != ord(_NO_STEM) for word in split(text))

    def _code(self, written: str) -> int:
        for each in self._stems(written):
            if each in self._alphabet:
                return ord(self._alphabet[each])
        return ord(_NO_STEM)

    def _english_code(self, written: str) -> int:
        """`_code` without a morphology, where a word has just one stem."""
        return ord(self._alphabet.get(stem(fold(spell_greek(written))), _NO_STEM))

    def _stems(self, written: str, lemmatise: bool = True) -> Sequence[str]:
        """The lemma's stem, then the word's own: a dictionary may take a noun for a verb's form."""
        word = spell_greek(written)
        if not self._morphology:
            return (stem(fold(word)),)
        forms = (self._morphology.lemma(word), word) if lemmatise else (word,)
        return list(dict.fromkeys(stem(fold(self._morphology.stem(each))) for each in forms))

    def _assign_characters(self, word: str, lemmatise: bool) -> str:
        return "".join(map(self._assign_character, self._stems(word, lemmatise)))

    def _assign_character(self, word_stem: str) -> str:
        # Past a million stems some share a character, which only leaves more to be verified.
        code = 1 + len(self._alphabet) % _CHARACTERS
        code += len(_SURROGATES) * (code >= _SURROGATES.start)
        return self._alphabet.setdefault(word_stem, chr(code))


class Matcher:
    """Finds the labels in texts of one language."""

    def __init__(self, index: LabelIndex, inventory: SenseInventory) -> None:
        self._index = index
        self.knows_words = index.knows_words
        self._surfaces: Memo[tuple[int, str], SurfaceForm | None] = Memo(
            lambda key: inventory.look_up(key[1], index.groups[key[0]])
        )

    def find(self, text: str, tokens: Tokens) -> Iterator[Match]:
        """The leftmost, longest matches, which do not overlap."""
        starts, ends = tokens.starts.data, tokens.ends.data
        covered = 0
        for group, first, stop in self._index.search(tokens):
            if first < covered:
                continue
            start, end = starts[first], ends[stop - 1]
            written = text[start:end]
            surface = self._surfaces[group, written]
            if surface is None or ("\n" in written and not _is_wrapped(text, start, end)):
                continue
            if not written.isascii() and not _is_whole(text, start, end):
                continue
            if surface.suffixes:
                suffix = _SUFFIX.findall(text, end, end + 3)[0]
                if not (surface := surface.suffixes.get(suffix)):
                    continue
                end += len(suffix)
            covered = stop
            yield Match(first, stop, start, end, surface)


def _is_whole(text: str, start: int, end: int) -> bool:
    """Whether a span is of whole words. Korean joins its particles to a word's end."""
    is_korean = "가" <= text[end - 1] <= "힣"
    return is_word_boundary(text, start) and (is_korean or is_word_boundary(text, end))


def _is_wrapped(text: str, start: int, end: int) -> bool:
    """Whether the one line break in this span only wraps a sentence, as in a PDF or plain text."""
    cut = text.index("\n", start)
    before, after = text[start:cut].rstrip(), text[cut + 1 : end].lstrip(" \t")
    if "\n" in after or not after[:1].islower():
        return False
    is_long = cut >= _MIN_WRAPPED_LINE and text.find("\n", cut - _MIN_WRAPPED_LINE, cut) < 0
    return is_long or before.endswith(("-", "\u00ad"))
