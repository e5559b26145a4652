"""Lemmatisation of folded English words: plurals, verb forms, and British or American spelling."""

import re
from functools import cache, lru_cache

from semcrawl.text.lexicon import RAREST, lexicon
from semcrawl.text.tokens import LONGEST_WORD

_REGULAR = (
    ("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
    ("shes", "sh"), ("oes", "o"),
)  # fmt: skip
_CLASSICAL = (("ae", "a"), ("i", "us"), ("a", "um"), ("a", "on"), ("ses", "sis"), ("men", "man"))
_RULES = _REGULAR + _CLASSICAL
_RULES_BY_LAST_LETTER = {
    plural[-1]: [rule for rule in _RULES if rule[0][-1] == plural[-1]] for plural, _ in _RULES
}
_PLURAL_ENDINGS = tuple(plural for plural, _ in _RULES)
_ENDING_LETTERS = "aeiousy"

# For the technical words that spaCy's list of British spellings lacks.
_BRITISH = re.compile(
    r"(?P<e>(?:(?<=[hpcn])|(?<=^))ae(?=[mdcs]..|ti)|(?<=pal)ae|(?<=[a-z]{3})ae(?=mi|olog)"
    r"|^oe(?=[ds]..)|(?<=rrh)oe|(?<=pn)oe|(?<=[cf])oe(?=li|t[aiu]))"
    r"|(?P<iz>(?<=[a-z]{4})is(?=(?:e[drs]?|ers|ing|ations?)$))"
    r"|(?P<or>(?<=[a-z]{2}[bdilmnpv])our)"
    r"|(?P<er>(?<=met|ent|fib|lit)re(?=s?$))"
    r"|(?P<f>(?<=sul)ph)"
)
_BRITISH_ENDINGS = (
    "ise", "ised", "iser", "ises", "isers", "ising", "isation", "isations",
    "tre", "tres", "bre", "bres",
)  # fmt: skip


def american(word: str) -> str:
    """The word as an American would spell it."""
    known = lexicon()
    if word in known.american:
        return known.american[word]
    # The pattern is slow, so cheap checks rule out most words first.
    may_be_british = "ae" in word or "oe" in word or "our" in word or "sulph" in word
    if len(word) < 6 or not (may_be_british or word.endswith(_BRITISH_ENDINGS)):
        return word
    respelled = _BRITISH.sub(lambda match: match.lastgroup or "", word)
    if respelled == word:
        return word
    # An everyday word that the list leaves alone, such as "exercise", has only one spelling.
    everyday = known.surprisal.get(word, RAREST) < known.surprisal.get(respelled, RAREST) - 3
    return word if everyday else respelled


def singulars(word: str) -> list[str]:
    """The nouns that the word may be the plural of, the likeliest first."""
    known = lexicon()
    irregular = known.irregular.get(word)
    found = [base for base in irregular if base != word] if irregular else []
    if len(word) < 4 or word.endswith("ss") or word in known.stop_words["en"]:
        return found
    is_noun = word in known.nouns
    for plural, ending in _RULES_BY_LAST_LETTER.get(word[-1], ()):
        if word.endswith(plural) and not (is_noun and (plural, ending) in _CLASSICAL):
            base = word.removesuffix(plural) + ending
            # A real Latin plural of a known noun would be in the lexicon:
            # "Osmia" is no plural of "osmium".
            unattested = (
                plural in ("a", "i") and base in known.nouns and word not in known.surprisal
            )
            if base not in found and not unattested and (not is_noun or _is_plural_of(word, base)):
                found.append(base)
    if is_noun and word.endswith(("a", "ae", "i")) and known.lemmas.get(word) in known.nouns:
        found.append(known.lemmas[word])  # Such as "bacteria", which is listed as a noun too.
    return sorted(found, key=known.nouns.__contains__, reverse=True)


def _is_plural_of(noun: str, base: str) -> bool:
    """For a word that is itself listed as a noun: true of "waters", false of "news"."""
    known = lexicon()
    return (
        base in known.nouns
        and not noun.endswith(("ics", "us", "is"))
        and known.surprisal.get(base, RAREST) < known.surprisal.get(noun, RAREST) + 1
    )


def singular(word: str) -> str:
    """The noun as a dictionary would list it."""
    known, word = lexicon(), american(word)
    if word.endswith(_PLURAL_ENDINGS) or word in known.irregular:
        for base in singulars(word):
            if base in known.nouns:
                return base
    return word


@lru_cache(20_000)
def bases(word: str) -> frozenset[str]:
    """The word and all it may be inflected from. Two words match if they share one."""
    word = american(word)
    return frozenset((word, _verb_lemma(word), *singulars(word)))


def stem(word: str) -> str:
    """A coarse index key. Words with a common base have the same stem, as may some others."""
    word = american(word[:LONGEST_WORD])
    base = _irregular_bases().get(word, word)
    key = base.rstrip(_ENDING_LETTERS)
    while key.endswith(("um", "on", "man", "men")):
        key = key[:-2].rstrip(_ENDING_LETTERS)
    return base[: max(2, len(key))]


@cache
def _irregular_bases() -> dict[str, str]:
    """The singulars of irregular plurals and the lemmas of verbs, in one table for speed."""
    known = lexicon()
    verbs = {word: lemma for word in known.lemmas if (lemma := _verb_lemma(word)) != word}
    return verbs | {plural: found[0] for plural, found in known.irregular.items()}


def _verb_lemma(word: str) -> str:
    """The verb's lemma, unless a noun is spelled the same: "migrating", but not "leading"."""
    known = lexicon()
    if (lemma := known.lemmas.get(word)) is None:
        return word
    is_verb = lemma in known.verbs and lemma not in known.nouns and word not in known.nouns
    return lemma if is_verb else word
