"""What some words can mean and how likely each meaning is, before their context is looked at."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ontologies.model import LabelKind
from semcrawl.annotate.homonyms import sense_share, uses
from semcrawl.annotate.inflection import american, bases, foreign_lemma, singular, singulars
from semcrawl.annotate.lexicon import RAREST, lexicon
from semcrawl.annotate.names import Name, primary
from semcrawl.annotate.tokens import UNSPACED, fold, split
from semcrawl.topic.model import Topic

FIT: Mapping[LabelKind, float] = {
    "preferred": 1.0, "iri": 1.0, "exact": 1.0, "narrow": 0.9, "broad": 0.6, "related": 0.6,
}  # fmt: skip
"""How well each kind of label stands for its concept."""

PLAIN = 0.9
"""The prior from which a label is unambiguous, and needs no support."""

_TECHNICAL = 13.5
"""The surprisal from which a word is no everyday one."""
_PUNCTUATION = re.compile(r"""[.,;:!?()\[\]{}<>|/\\"“”«»—…•·=\t、。，；：！？（）「」]|\s[-–]\s""")
_SUFFIX = re.compile(r"(?<=\w)[+#*]{1,3}$")


class Reading(NamedTuple):
    """A concept that some words can mean."""

    concept: int
    prior: float
    """The chance that the words have the label's sense."""
    fit: float
    label: str
    proper: bool | None
    """Whether the label is a name, such as "Mars"; None if its ontology does not show it."""


@dataclass(frozen=True, eq=False)
class Wording:
    """Some words as a page writes them, with all that they can mean."""

    key: str = ""
    """The same for every inflection and capitalisation of the words."""
    readings: Sequence[Reading] = ()
    """The likeliest first."""
    symbol: bool = False
    """It is an acronym or a symbol, or starts with one."""
    capitalised: bool = False
    noun: float = 1.0
    """The chance that the words are a noun."""
    adjective: bool = False
    """It is an adjective more often than a noun."""
    name: float = 0.0
    """How often such words have a capital, in English at large."""
    rare: bool = False
    """It is a phrase, or a word that general English hardly uses."""
    suffixes: Mapping[str, "Wording"] = field(default_factory=dict)
    """If not empty, the signs that follow the words ("", "++", "#") decide what they mean."""


class Reader:
    """Reads wordings on pages of one language."""

    def __init__(self, topic: Topic, language: str, *, inflects: bool) -> None:
        self.language = language
        self.inflects = inflects
        """Whether to use the lemmas of this language, rather than English ones alone."""
        self._topic = topic
        self._known = lexicon()
        self._habits = _habits(topic)

    def read(self, written: str, names: Sequence[Name]) -> Wording | None:
        """What the words mean as any of these names, or None if they spell none of them."""
        words = split(written)
        by_suffix: dict[str, list[Name]] = {}
        for name in names:
            if self._spells(written, words, name):
                suffix = _SUFFIX.search(name.text)
                by_suffix.setdefault(suffix[0] if suffix else "", []).append(name)
        wordings = {suffix: self._wording(words, found) for suffix, found in by_suffix.items()}
        if not wordings or (wordings.keys() == {""} and len(written) > 1):
            return wordings.get("")
        return Wording(suffixes=wordings)

    def _spells(self, written: str, words: Sequence[str], name: Name) -> bool:
        if not set(_PUNCTUATION.findall(written)) <= set(_PUNCTUATION.findall(name.text)):
            return False
        # "black-bird" is a blackbird, but "black bird" is any bird.
        if name.form == "parted" and " " in written and fold(words[0]) in self._known.adjectives:
            return False
        wanted = split(name.text)
        if len(words) != len(wanted):
            return False
        for place, (word, label) in enumerate(zip(words, wanted, strict=True)):
            if self._is_symbol(label, name, outer=place in (0, len(words) - 1)):
                plurals = (label + "s", label.removesuffix("s")) if len(label) > 2 else ()
                if word != label and unicodedata.normalize("NFKC", word) not in (label, *plurals):
                    return False
            elif not self._is_form(fold(word), fold(label), name):
                return False
        return True

    def _is_form(self, word: str, label: str, name: Name) -> bool:
        if word == label or (word == label + "s" and " " in name.text and len(label) > 3):
            return True
        language = primary(name.label.language)
        is_native = self.inflects and language in ("", self.language)
        if is_native and foreign_lemma(word, self.language) == foreign_lemma(label, self.language):
            return True
        return language in ("", "en") and not bases(word).isdisjoint(bases(label))

    def _is_symbol(self, word: str, name: Name, *, outer: bool = True) -> bool:
        """Whether a word of a label is itself only in its own case, like "AIDS", "pH" or "In"."""
        if word.islower() or word.lower() == word:
            return False
        if len(word) <= 2:
            # "X-ray" and "T cell" are often written small, but "A stars" are not "a star".
            return word == name.text or (outer and word.lower() in self._known.stop_words["en"])
        if word.istitle() and word.isalpha():
            return False
        folded = fold(word)
        shouts = len(word) > 5 or self._habit(name) == "upper"
        return not (shouts and folded in self._known.surprisal) and name.text.count(" ") < 4

    def _habit(self, name: Name) -> str:
        return self._habits.get(self._topic.taxonomy.concepts[name.concept].source, "")

    def _wording(self, words: Sequence[str], names: Sequence[Name]) -> Wording:
        best: dict[int, Reading] = {}
        # A word that the page's language has is not taken for another language's.
        native = [name for name in names if primary(name.label.language) in ("", self.language)]
        for name in native or names:
            reading = self._reading(words, name)
            other = best.get(name.concept)
            if not other or reading.prior * reading.fit > other.prior * other.fit:
                best[name.concept] = reading
        weights = self._topic.weights
        name = (native or names)[0]
        label_words = split(name.text)
        word = fold(words[0]) if len(words) == 1 else ""
        return Wording(
            key=" ".join(map(fold, label_words)),
            readings=sorted(best.values(), key=lambda r: (-r.prior * r.fit, -weights[r.concept])),
            symbol=self._is_symbol(label_words[0], name),
            capitalised=words[0][0].isupper(),
            noun=self._noun_share(word),
            adjective=word in self._known.adjectives and self._noun_share(word) < 0.5,
            name=self._known.capitalised.get(word, 0.0),
            rare=self._known.surprisal.get(word, RAREST) == RAREST,
        )

    def _reading(self, words: Sequence[str], name: Name) -> Reading:
        label = name.label
        is_symbol = self._is_symbol(split(name.text)[0], name)
        proper: bool | None = name.text[0].isupper()
        if proper and (self._habit(name) or label.kind == "iri" or self.language == "de"):
            proper = None
        if len(words) > 1:
            prior = min(math.sqrt(label.prior), self._phrase_prior(words, name))
        elif is_symbol:
            prior = min(label.prior, self._symbol_prior(words[0], name))
        else:
            prior = self._word_prior(words[0], name)
            if prior < PLAIN and proper and words[0].islower():
                prior *= 0.15
        return Reading(name.concept, prior, FIT[label.kind], label.text, proper)

    def _phrase_prior(self, words: Sequence[str], name: Name) -> float:
        stop_words = self._known.stop_words.get(self.language, frozenset())
        content = [word for word in words if fold(word) not in stop_words]
        if len(content) > 1 or UNSPACED.match(words[0]):
            return 0.8 if name.form in ("unqualified", "parted") else 1.0
        # "The Sun" is no plainer than "Sun", and "As stars" mostly starts a sentence.
        if not content or name.form == "parted":
            return 0.05
        return min(0.8, self._word_prior(content[0], name))

    def _symbol_prior(self, written: str, name: Name) -> float:
        word = fold(written)
        is_common = word in self._known.stop_words.get(self.language, ())
        if len(word) == 1 or (is_common and written.istitle()):
            return 0.02 if is_common else 0.04
        if len(word) == 2:
            return 0.25
        is_short = len(word) == 3 or is_common
        return 0.7 if is_short and name.label.kind != "preferred" else 0.95

    def _word_prior(self, written: str, name: Name) -> float:
        word, known = fold(written), self._known
        language = primary(name.label.language)
        if word.isdigit() or word in known.stop_words.get(self.language, ()):
            return min(name.label.prior, 0.15 if len(word) > 3 and word in known.nouns else 0.01)
        if len(word) == 1:
            return 0.5 if UNSPACED.match(word) else 0.04
        if language not in ("", self.language):
            return min(name.label.prior, self._foreign_prior(word))
        prior = name.label.prior
        if prior == 1 and not self._topic.rivals.get(name.label.text):
            prior = self._guessed_prior(word, name.concept)
            if prior < PLAIN and name.label.kind not in ("preferred", "iri"):
                prior *= 0.7
        elif name.form == "joined" or (word != fold(name.text) and word in known.nouns):
            prior = min(prior, self._guessed_prior(word, name.concept))
        elif name.label.kind != "related":
            prior = self._adjusted_prior(word, prior)
        # The game of "fives" and the disease "shingles" have no singular.
        if name.text in known.nouns and word in singulars(name.text) and name.text[-1] == "s":
            prior *= 0.1
        if name.form == "joined" and word in known.surprisal:
            prior *= 0.6
        if name.form == "unqualified":
            prior = min(prior, 0.45)
        # "CAT" amid small letters is more likely an acronym than the animal.
        return prior * 0.5 if written.isupper() and len(word) < 4 else prior

    def _adjusted_prior(self, word: str, prior: float) -> float:
        """For a label whose source gives a prior, over all its senses and parts of speech."""
        base = singular(word)
        adjusted = prior * self._noun_share(word) / max(0.1, self._noun_share(base))
        # The senses of a rare word tend to be shades of one meaning.
        if self._known.surprisal.get(base, RAREST) > _TECHNICAL:
            adjusted **= 0.7
        return max(prior, min(adjusted, 0.85))

    def _guessed_prior(self, word: str, concept: int) -> float:
        """For a label whose source does not say what else it means."""
        if self.language != "en":
            return 1.0
        base = singular(word)
        share = sense_share(base, self._neighbours(concept, base))
        if share < PLAIN:  # Then "Mercury" has meanings that "mercury" lacks.
            share *= 1 - self._known.capitalised.get(word, 0) ** 2
        # The commoner a word, the more uses it has beside the one that an ontology gives it.
        specific = min(1.0, 0.3 * max(1.0, self._known.surprisal.get(base, RAREST) - 5.5))
        return share * specific * min(1.0, 0.25 + self._noun_share(word))

    def _neighbours(self, concept: int, word: str) -> list[str]:
        """The head nouns of the labels of a concept's parents, children and siblings."""
        taxonomy = self._topic.taxonomy
        parents = taxonomy.parents[concept]
        relatives = [*parents, *parents]
        for each in (concept, *parents[:2]):
            relatives += taxonomy.children[each][:15]
        heads = (split(taxonomy.concepts[other].label)[-1:] for other in relatives)
        return [noun for head in heads if head and (noun := singular(fold(head[0]))) != word]

    def _foreign_prior(self, word: str) -> float:
        """For a label of another language than the page's, which may be a false friend."""
        if not word.isascii():
            return 1.0
        if self.language != "en":
            return 0.9 if len(word) > 5 else 0.2
        if word in self._known.surprisal or word in self._known.nouns or len(word) < 4:
            return 0.03
        return 0.9 if len(word) > 5 else 0.6

    def _noun_share(self, word: str) -> float:
        if self.language != "en" or not word:
            return 1.0
        base = singular(word)
        # No adjective has a plural, and most verbs are seldom in the third person.
        return uses(base).noun if base == american(word) else math.sqrt(uses(base).noun)


def _habits(topic: Topic) -> dict[str, str]:
    """The sources that write every label in "upper" or in "title" case, so that it says nothing."""
    totals: Counter[str] = Counter()
    titles: Counter[str] = Counter()
    uppers: Counter[str] = Counter()
    for concept in topic.taxonomy.concepts:
        totals[concept.source] += 1
        titles[concept.source] += concept.label[:1].isupper()
        uppers[concept.source] += concept.label.isupper() and len(concept.label) > 5
    return {
        source: "upper" if uppers[source] > 0.5 * total else "title"
        for source, total in totals.items()
        if titles[source] > 0.6 * total
    }
