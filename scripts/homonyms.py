"""Writes semcrawl/annotate/homonyms.tsv: how ambiguous each everyday English noun is.

    python scripts/homonyms.py /usr/share/wordnet > semcrawl/annotate/homonyms.tsv

An ontology does not say what else its labels can mean, and frequency can't tell "crane" from
"telescope". These two figures per word can, and spare a crawl the need for WordNet.
"""

import sys
from collections import defaultdict
from pathlib import Path

from semcrawl.annotate.lexicon import lexicon

HEADER = """\
# Written by scripts/homonyms.py from the sense counts of WordNet 3.0,
# Copyright 2006 by Princeton University. All rights reserved.
# word; the chance (%) that two uses of the noun name the same kind of thing; the chance (%) that
# a use of the word is a noun. A noun that is not listed is rare, or at least 90 in both."""

# WordNet's lexicographer files, which stand for kinds of thing.
NOUN_FILES = range(3, 29)
ANIMAL, FOOD, PERSON, PLANT = 5, 13, 18, 20
EVERYDAY = 15.5
"""The surprisal of the rarest word listed."""


def masses(folder: Path) -> dict[str, dict[int, float]]:
    """By word and lexicographer file: its tag count there, plus a little for having the sense."""
    found: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for part in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{part}").read_text().splitlines():
            if not line.startswith(" "):
                _, file, _, size, *rest = line.split()
                # Few senses were ever tagged. One with hyponyms is likelier to be in real use.
                hyponyms = rest.count("~") + rest.count("~i") if part == "noun" else 0
                guess = 0.15 + min(hyponyms, 4) / 2 * (int(file) != PERSON)
                for word in rest[: 2 * int(size, 16) : 2]:
                    kinds = found[word.partition("(")[0].lower()]
                    kinds[int(file)] = max(kinds[int(file)], guess)
    for line in (folder / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        word, _, sense = key.partition("%")
        found[word][int(sense.split(":")[1])] += int(count) / 2
    return found


def main(folder: Path) -> None:
    print(HEADER)
    for word, kinds in sorted(masses(folder).items()):
        nouns = {file: mass for file, mass in kinds.items() if file in NOUN_FILES}
        total = sum(nouns.values())
        if not total or lexicon().surprisal.get(word, EVERYDAY) >= EVERYDAY:
            continue
        if source := next((file for file in (ANIMAL, PLANT) if file in nouns), None):
            nouns[source] += nouns.pop(FOOD, 0)  # Salmon on a plate is still salmon.
        same = sum((mass / total) ** 2 for mass in nouns.values())
        noun = total / sum(kinds.values())
        if min(same, noun) < 0.9:
            print(word, round(100 * same), round(100 * noun), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
