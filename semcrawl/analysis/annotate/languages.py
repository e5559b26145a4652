"""The languages that a topic's labels are in, by their tags or else by their words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from semcrawl.analysis.annotate.variants import LabelVariant
from semcrawl.text.language import primary_language
from semcrawl.text.lexicon import lexicon
from semcrawl.text.morphology import dictionary_languages
from semcrawl.text.tokens import split

_SAMPLE = 500
_MIN_WORDS = 20
"""Fewer words may all be English by chance, as are the German "Stern" and "Mars"."""


class LabelLanguages(NamedTuple):
    expected: Sequence[str]
    """The languages that a text is likely to be in. One too short to tell is in the first."""
    may_be_any: bool
    """Whether there are untagged labels that may be in a language other than English."""


def label_languages(variants: Sequence[LabelVariant]) -> LabelLanguages:
    tags = Counter(variant.label.language for variant in variants)
    tagged = (primary_language(tag) or "en" for tag, _ in tags.most_common())
    expected = [*sorted(tagged, key=lambda language: language != "en"), "en"]
    untagged = list(dict.fromkeys(each.label.text for each in variants if not each.label.language))
    words = split(" ".join(untagged[:: 1 + len(untagged) // _SAMPLE]).lower())
    if words and 2 * sum(word in lexicon().surprisal for word in words) <= len(words):
        expected += dictionary_languages()
        return LabelLanguages([*dict.fromkeys(expected)], may_be_any=True)
    return LabelLanguages([*dict.fromkeys(expected)], may_be_any=0 < len(words) < _MIN_WORDS)
