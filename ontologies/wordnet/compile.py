"""Turning WordNet into one SQLite file, from which a topic reads only the rows that it needs."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from ontologies.stopwords import STOPWORDS
from ontologies.wordnet.senses import Sense, chances
from ontologies.wordnet.source import Reader, open_reader

Synset = Any  # NLTK has no type annotations.

PARTS_OF_SPEECH = "nvar"
INFLECTED = 0.2
"""The share of a lemma's uses that one of its inflected forms takes."""
GRAMMATICAL = 500.0
"""The frequency given to a stop word's grammatical use."""
HYPONYMS_IN_CONTEXT = 8

SCHEMA = """
    CREATE TABLE synsets (
        id INTEGER PRIMARY KEY, name TEXT, definition TEXT, labels BLOB, context TEXT
    );
    CREATE TABLE words (word TEXT PRIMARY KEY, senses BLOB, nouns BLOB) WITHOUT ROWID;
    CREATE TABLE wholes (name TEXT PRIMARY KEY, value BLOB);
"""


def compile_wordnet(path: Path) -> None:
    """Write every synset and word. Nouns come first, so their ids are taxonomy indices."""
    reader = open_reader()
    synsets = [synset for pos in PARTS_OF_SPEECH for synset in reader.all_synsets(pos)]
    nouns = [synset for synset in synsets if synset.pos() == "n"]
    ids = {_address(synset): index for index, synset in enumerate(synsets)}
    counts = reader.tag_counts()
    senses = _senses(reader, synsets, ids, counts)
    adjectives = _adjectives(synsets, ids)
    wholes = {
        "version": reader.get_version(),
        "plurals": reader.irregular_plurals(),
        "counts": [sum(counts.get(lemma.key(), 0) for lemma in s.lemmas()) for s in nouns],
        **_ties(nouns, ids),
    }
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        database.executemany(
            "INSERT INTO synsets VALUES (?, ?, ?, ?, ?)",
            (
                (n, s.name(), s.definition(), _labels(s, n, adjectives, senses), _context(s))
                for n, s in enumerate(synsets)
            ),
        )
        database.executemany(
            "INSERT INTO words VALUES (?, ?, ?)",
            (
                (
                    word,
                    orjson.dumps([tuple(sense) for sense in senses[word]]),
                    orjson.dumps([ids["n", at] for at in reader.offsets(_lemma(word), "n")]),
                )
                for word in sorted(senses)
            ),
        )
        database.executemany(
            "INSERT INTO wholes VALUES (?, ?)",
            ((name, orjson.dumps(value)) for name, value in wholes.items()),
        )


def _address(synset: Synset) -> tuple[str, int]:
    return synset.pos().replace("s", "a"), synset.offset()


def _lemma(word: str) -> str:
    return word.replace(" ", "_")


def _spelling(lemma: Any) -> str:
    return str(lemma.name()).replace("_", " ")


def _senses(
    reader: Reader,
    synsets: Sequence[Synset],
    ids: Mapping[tuple[str, int], int],
    counts: Mapping[str, int],
) -> dict[str, list[Sense]]:
    """By word in lower case, all that it can mean, as a lemma or as an inflected form."""
    own: dict[tuple[str, str], list[Sense]] = {}
    for key in {(lemma.lower(), _address(s)[0]) for s in synsets for lemma in s.lemma_names()}:
        name, pos = key
        ranks: dict[str, int] = defaultdict(int)
        own[key] = []
        for index in (ids[pos, offset] for offset in reader.offsets(name, pos)):
            for lemma in synsets[index].lemmas():
                if lemma.name().lower() == name:
                    # Senses are ranked within their case: "Crane" the poet is no first "crane".
                    ranks[lemma.name()] += 1
                    frequency = counts.get(lemma.key(), 0) + 1 / ranks[lemma.name()]
                    own[key].append(Sense(index, round(frequency, 3), _spelling(lemma)))

    senses: dict[str, list[Sense]] = {}
    for name in {name for name, _ in own}:
        word = name.replace("_", " ")
        senses[word] = [sense for pos in PARTS_OF_SPEECH for sense in own.get((name, pos), ())]
        if name.isalpha():
            senses[word] += [
                Sense(sense.synset, round(sense.frequency * INFLECTED, 3), word)
                for pos in "nv"
                for base in reader.base_forms(name, pos)
                for sense in own.get((base, pos), ())
                if sense.spelling.islower() and len(base) > 1
            ]
        if word in STOPWORDS:
            senses[word].append(Sense(None, GRAMMATICAL, word))
    return senses


def _adjectives(
    synsets: Sequence[Synset], ids: Mapping[tuple[str, int], int]
) -> dict[int, dict[str, set[int]]]:
    """By noun, the adjectives that pertain to it ("avian" to bird), and in which senses."""
    found: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for index, synset in enumerate(synsets):
        for lemma in synset.lemmas() if synset.pos() == "a" else ():
            for noun in lemma.pertainyms():
                if noun.synset().pos() == "n":
                    found[ids[_address(noun.synset())]][_spelling(lemma)].add(index)
    return found


def _labels(
    synset: Synset,
    index: int,
    adjectives: Mapping[int, Mapping[str, set[int]]],
    senses: Mapping[str, Sequence[Sense]],
) -> bytes:
    """A noun's names as (text, kind, prior, the synsets that the prior stands for)."""
    if synset.pos() != "n":
        return b"[]"
    kinds = {_spelling(lemma): "exact" for lemma in synset.lemmas()}
    kinds[next(iter(kinds))] = "preferred"
    derived = adjectives.get(index, {})
    labels = []
    for text in kinds | derived:
        meant = {index, *derived.get(text, ())}
        known = senses[text.lower()]
        pairs = zip(known, chances(known, text), strict=True)
        prior = min(1.0, round(sum(p for sense, p in pairs if sense.synset in meant), 4))
        labels.append((text, kinds.get(text, "related"), prior, sorted(meant)))
    return orjson.dumps(labels)


def _context(synset: Synset) -> str:
    """What tends to stand near a word that has this sense (Banerjee & Pedersen 2003)."""
    neighbours = [
        synset,
        *_broader(synset),
        *sorted(synset.hyponyms(), key=_address)[:HYPONYMS_IN_CONTEXT],
        *sorted(synset.topic_domains(), key=_address),
    ]
    names = (name.replace("_", " ") for other in neighbours for name in other.lemma_names())
    return " ".join([*names, *synset.examples()])


def _broader(synset: Synset) -> list[Synset]:
    return sorted(synset.hypernyms() + synset.instance_hypernyms(), key=_address)


def _ties(nouns: Sequence[Synset], ids: Mapping[tuple[str, int], int]) -> dict[str, Any]:
    def indices(synsets: Sequence[Synset]) -> Iterator[int]:
        return (ids[_address(synset)] for synset in synsets if synset.pos() == "n")

    part_of: set[tuple[int, int]] = set()
    related: set[tuple[int, ...]] = set()
    for index, synset in enumerate(nouns):
        wholes = synset.part_holonyms() + synset.member_holonyms() + synset.substance_holonyms()
        part_of.update((index, whole) for whole in indices(wholes) if whole != index)
        kin = list(synset.topic_domains())
        for lemma in synset.lemmas():
            ties = lemma.derivationally_related_forms() + lemma.topic_domains()
            kin += [other.synset() for other in ties]
        related.update(tuple(sorted((index, other))) for other in indices(kin) if other != index)
    return {
        "parents": [list(indices(_broader(synset))) for synset in nouns],
        "part_of": sorted(part_of),
        "related": sorted(related),
    }
