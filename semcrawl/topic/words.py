"""The part of a topic that comes from words, by way of WordNet."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from ontologies.model import Taxonomy
from ontologies.stopwords import STOPWORDS
from ontologies.wordnet import WordNet
from semcrawl.errors import InputError
from semcrawl.settings.topic import TopicSettings
from semcrawl.topic.files import did_you_mean
from semcrawl.topic.model import Rival, Topic
from semcrawl.topic.senses import rank_senses
from semcrawl.topic.terms import topic_of_terms
from semcrawl.topic.weights import Selection, select, under
from similarity.lineage import depths

log = logging.getLogger(__name__)

MAX_NEAR_MISSES = 1000
"""Of siblings, and as many again of excluded concepts that the topic would not have held."""
PIECE_WEIGHT = 0.4
"""Of a word in a phrase that WordNet lacks. The kinds of that word weigh half as much."""
MAX_KINDS_OF_A_PIECE = 1000
MAX_RIVALS = 6
LEAST_RIVAL = 0.01
_LONGEST_PIECE = 4


def topics_of_words(wordnet: WordNet, settings: TopicSettings, context: str) -> list[Topic]:
    """The topic that WordNet gives, and the one made of the phrases that it lacks."""
    words = list(dict.fromkeys(settings.topic))
    found = {word: _senses(wordnet, word) for word in words}
    roots = [_choose(wordnet, word, found, context) for word in words if found[word]]
    phrases = [word for word in words if not found[word]]

    terms = dict.fromkeys(phrases, 1.0)
    helpers: dict[int, float] = {}
    for phrase in phrases:
        pieces = list(_pieces(wordnet, phrase))
        _explain_phrase(wordnet, phrase, pieces)
        senses = {piece: wordnet.find(piece) for piece in pieces}
        for piece in pieces:
            if senses[piece]:
                helpers = _helpers(wordnet, piece, found | senses, context) | helpers
            else:
                terms.setdefault(piece, PIECE_WEIGHT)

    unwanted = [c for name in settings.exclude for c in _unwanted(wordnet, name, roots)]
    chosen = select(wordnet.taxonomy, roots, unwanted, settings)
    helpers = {
        concept: max(weight, chosen.weights.get(concept, 0))
        for concept, weight in helpers.items()
        if concept not in chosen.excluded
    }
    chosen = replace(chosen, weights={**chosen.weights, **helpers})
    return [_cut_out(wordnet, chosen, unwanted), topic_of_terms(terms, "topic", roots=phrases)]


def describe_sense(wordnet: WordNet, sense: int) -> str:
    return f"{wordnet.name(sense)} ({wordnet[sense].definition})"


def _senses(wordnet: WordNet, query: str) -> list[int]:
    if not any(character.isalnum() for character in query):
        raise InputError(f"The topic {query!r} has no word in it.")
    senses = wordnet.find(query)
    if not senses and (word := wordnet.word_of(query)):
        known = "".join(f"\n  {describe_sense(wordnet, sense)}" for sense in wordnet.find(word))
        advice = (
            f" Its nouns for {word!r} are:{known}" if known else did_you_mean(wordnet.suggest(word))
        )
        raise InputError(f"WordNet has no noun synset {query!r}.{advice}")
    return senses


def _ranked(
    wordnet: WordNet, word: str, found: Mapping[str, Sequence[int]], context: str
) -> list[int]:
    companions = [senses for other, senses in found.items() if other != word]
    return rank_senses(wordnet, word, companions, " ".join([*found, context]))


def _choose(wordnet: WordNet, word: str, found: Mapping[str, Sequence[int]], context: str) -> int:
    best, *others = _ranked(wordnet, word, found, context)
    if others:
        log.info(
            "Taking %r as %s. For another sense, name it:%s",
            word,
            describe_sense(wordnet, best),
            "".join(f"\n  --topic {describe_sense(wordnet, sense)}" for sense in others[:5])
            + (f"\n  `semcrawl concepts --search {word!r}` lists them all." if others[5:] else ""),
        )
    elif not wordnet.word_of(word):
        log.info(
            "Taking %r as %s, its only sense in WordNet. For another, use --example or --ontology.",
            word,
            describe_sense(wordnet, best),
        )
    return best


def _pieces(wordnet: WordNet, phrase: str) -> Iterator[str]:
    """A phrase's words, left together where WordNet has them as one noun."""
    words = phrase.replace("_", " ").replace(",", " ").split()
    if len(words) == 1:
        return
    while words:
        runs = range(min(len(words), _LONGEST_PIECE), 1, -1)
        length = next((n for n in runs if wordnet.find(" ".join(words[:n]))), 1)
        piece, words = " ".join(words[:length]), words[length:]
        if piece.lower() not in STOPWORDS and any(map(str.isalpha, piece)):
            yield piece


def _explain_phrase(wordnet: WordNet, phrase: str, pieces: Sequence[str]) -> None:
    if pieces:
        helped = ", ".join(map(repr, pieces))
        log.info("WordNet lacks %r. It is looked for as it is, helped by %s.", phrase, helped)
    else:
        near = did_you_mean(wordnet.suggest(phrase))
        log.warning("WordNet has no noun %r, so only that word is looked for.%s", phrase, near)


def _helpers(
    wordnet: WordNet, piece: str, found: Mapping[str, Sequence[int]], context: str
) -> dict[int, float]:
    sense = _ranked(wordnet, piece, found, context)[0]
    kinds = wordnet.taxonomy.descendants(sense)
    weights = dict.fromkeys(kinds if len(kinds) <= MAX_KINDS_OF_A_PIECE else (), PIECE_WEIGHT / 2)
    return weights | {sense: PIECE_WEIGHT}


def _unwanted(wordnet: WordNet, name: str, roots: Sequence[int]) -> list[int]:
    """The senses of an excluded word that lie in the topic, or else its likeliest one."""
    senses = rank_senses(wordnet, name, [roots])
    within = [s for s in senses if not wordnet.taxonomy.ancestors(s).isdisjoint(roots)]
    return within or senses[:1]


def _cut_out(wordnet: WordNet, chosen: Selection, unwanted: Sequence[int]) -> Topic:
    """The topic with only the synsets that matter to it, so that a crawl needs no WordNet."""
    whole = wordnet.taxonomy
    misses = {
        *unwanted,
        *(chosen.excluded & under(whole, chosen.roots)),
        *_commonest(wordnet, chosen.excluded),
        *_commonest(wordnet, chosen.siblings.difference(chosen.weights)),
    }
    # With their ancestors, concepts keep their depths and the paths between them.
    kept = sorted(depths(whole, chain(chosen.weights, chosen.inside, misses)))[1:]
    taxonomy = whole.subset(kept)
    new = {old: index for index, old in enumerate(kept)}
    misses = set(new) & (chosen.siblings | chosen.excluded).difference(chosen.weights)
    return Topic(
        taxonomy,
        [chosen.weights.get(old, 0.0) for old in kept],
        tuple(new[root] for root in chosen.roots),
        frozenset(new[old] for old in chosen.inside),
        frozenset(new[old] for old in misses),
        rivals=_rivals(wordnet, taxonomy, new),
    )


def _commonest(wordnet: WordNet, synsets: frozenset[int]) -> list[int]:
    counts, children = wordnet.tag_counts, wordnet.taxonomy.children
    return sorted(synsets, key=lambda s: (-counts[s] - len(children[s]), s))[:MAX_NEAR_MISSES]


def _rivals(
    wordnet: WordNet, taxonomy: Taxonomy, kept: Mapping[int, int]
) -> dict[str, tuple[Rival, ...]]:
    context = cache(lambda synset: tuple(wordnet.context(synset)))
    rivals: dict[str, tuple[Rival, ...]] = {}
    for synset, concept in zip(kept, taxonomy.concepts, strict=True):
        if all(label.prior == 1 or label.text in rivals for label in concept.labels):
            continue
        for text, chances in wordnet.rivals(synset).items():
            others = [s for s, chance in chances.items() if chance >= LEAST_RIVAL and s not in kept]
            others.sort(key=lambda other: -chances[other])
            rivals[text] = tuple(
                Rival(round(chances[s], 4), context(s)) for s in others[:MAX_RIVALS]
            )
    return {text: senses for text, senses in rivals.items() if senses}
