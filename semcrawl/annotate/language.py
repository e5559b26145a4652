"""Tells a text's language from its stop words."""

from collections import Counter
from collections.abc import Sequence

from semcrawl.annotate.lexicon import lexicon
from semcrawl.annotate.memo import Memo
from semcrawl.annotate.tokens import fold

_SAMPLE = 150


def language_of(words: Sequence[str], expected: Sequence[str]) -> str:
    """The language of these words. In doubt, the first of the `expected` that fits, or English."""
    sample = words[:: 1 + len(words) // _SAMPLE]
    votes: Counter[str] = Counter()
    for languages, count in Counter(map(_STOP_WORD_IN.__getitem__, sample)).items():
        for language in languages:
            votes[language] += count
    favourite = max(expected or ["en"], key=lambda language: votes[language])
    # Short words are shared by chance, so it takes a clear lead to be something unexpected.
    leader = max(votes, key=lambda language: votes[language], default=favourite)
    is_clear = votes[leader] >= max(2 * votes[favourite], 3, len(sample) / 6)
    return leader if is_clear else favourite


def _stop_word_in(written: str) -> tuple[str, ...]:
    word = fold(written)
    if len(word) < 2 or written.isupper():
        return ()
    return tuple(language for language, words in lexicon().stop_words.items() if word in words)


_STOP_WORD_IN = Memo(_stop_word_in)
