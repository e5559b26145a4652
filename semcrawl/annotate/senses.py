"""Chooses the sense of each match, and says how sure that is.

A wording keeps one sense through a text (Gale, Church & Yarowsky 1992). The log odds of a sense
are its prior's, plus what the text offers for it: its kin in the taxonomy, other concepts of the
topic, and the words of its definition against those of rival senses (Lesk 1986). Each match then
moves by its own cues and by the kin that stand beside it.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from semcrawl.annotate.cues import cue
from semcrawl.annotate.kinship import Kinship
from semcrawl.annotate.matcher import Match
from semcrawl.annotate.model import Hit
from semcrawl.annotate.readings import PLAIN, Reading
from semcrawl.annotate.tokens import Tokens
from semcrawl.annotate.words import terms_of

# What each kind of evidence is worth, in log odds.
_KIN, _TOPIC, _GLOSS, _BESIDE = 1.3, 0.8, 1.0, 1.5
_ABSENCE = 0.55
"""A long text that says nothing for a sense speaks against it. A short one had no room to."""
_SHORT_TEXT = 30
_WINDOW, _WINDOWS = 20, 3
"""Definitions are compared with this many words either side, of this many matches."""
_REACH = 10
"""How many words apart two matches may stand and still be beside each other."""


@dataclass(slots=True)
class _Usage:
    """All the matches of one wording in a text."""

    places: list[int]
    """Indices into the matches."""
    concept: int
    """Its likeliest meaning."""
    weight: float = 0.0
    """How much it counts as a witness for other wordings."""


def choose_senses(
    text: str, tokens: Tokens, matches: Sequence[Match], kinship: Kinship
) -> list[Hit]:
    """One hit for each match."""
    return _Page(text, tokens, matches, kinship).hits()


class _Page:
    def __init__(
        self, text: str, tokens: Tokens, matches: Sequence[Match], kinship: Kinship
    ) -> None:
        self._text, self._tokens, self._matches, self._kinship = text, tokens, matches, kinship
        self._cues = [cue(text, tokens, match, match.wording.readings[0]) for match in matches]
        self._alone = [
            _shifted(match.wording.readings[0].prior, shift)
            for match, shift in zip(matches, self._cues, strict=True)
        ]
        self._usages = self._group()
        self._family_weight: dict[int, float] = defaultdict(float)
        self._topic_weight = 0.0
        for usage in self._usages:
            for relative, closeness in kinship.family[usage.concept].items():
                self._family_weight[relative] += closeness * usage.weight
            self._topic_weight += usage.weight * (usage.concept in kinship.inside)
        self._length = 1 + len(tokens.words) / _SHORT_TEXT

    def hits(self) -> list[Hit]:
        hits: dict[int, Hit] = {}
        for usage in self._usages:
            supports: dict[int, float] = {}
            for place in usage.places:
                match = self._matches[place]
                reading, confidence = self._judge(place, usage, supports)
                hits[place] = Hit(reading.concept, match.start, match.end, confidence * reading.fit)
        return [hits[place] for place in range(len(hits))]

    def _group(self) -> list[_Usage]:
        usages: dict[str, _Usage] = {}
        for place, match in enumerate(self._matches):
            wording = match.wording
            if wording.key not in usages:
                usages[wording.key] = _Usage([], wording.readings[0].concept)
            usages[wording.key].places.append(place)
        for usage in usages.values():
            chances = [self._alone[place] for place in usage.places]
            usage.weight = max(chances) ** 2 * (1 + 0.3 * math.log(max(1.0, sum(chances))))
        return list(usages.values())

    def _judge(
        self, place: int, usage: _Usage, supports: dict[int, float]
    ) -> tuple[Reading, float]:
        match = self._matches[place]
        readings, shift = match.wording.readings, self._cues[place]
        reading = readings[0]
        if reading.prior >= PLAIN and len(readings) == 1 and shift > -3:
            return reading, reading.prior
        for each in readings:
            if each.concept not in supports:
                supports[each.concept] = self._support(each, usage)
        if len(readings) > 1:
            reading = max(
                readings, key=lambda r: math.log(r.prior * r.fit + 1e-4) + 2 * supports[r[0]]
            )
            shift = cue(self._text, self._tokens, match, reading)
        if reading.prior >= PLAIN and shift > -3:
            return reading, reading.prior
        # A page full of kin can't vouch for a word that nearly always means something else.
        support = min(supports[reading.concept], 2.0 + 10 * reading.prior)
        shift += support + _BESIDE * self._beside(place, reading.concept)
        return reading, _shifted(min(reading.prior, PLAIN), shift)

    def _support(self, reading: Reading, usage: _Usage) -> float:
        """What the whole text says for a sense, leaving out the wording's own word for it."""
        kinship = self._kinship
        own = kinship.family[usage.concept]
        kin = max(
            closeness * (self._family_weight.get(relative, 0) - own.get(relative, 0) * usage.weight)
            for relative, closeness in kinship.family[reading.concept].items()
        )
        topic = 0.0
        if reading.concept in kinship.inside:
            topic = self._topic_weight - usage.weight * (usage.concept in kinship.inside)
        scale = math.sqrt(self._length)
        return (
            _KIN * math.log1p(4 * max(0.0, kin) / scale)
            + _TOPIC * math.log1p(2 * max(0.0, topic) / scale)
            + _GLOSS * self._gloss(reading, usage)
            - _ABSENCE * math.log(self._length)
        )

    def _gloss(self, reading: Reading, usage: _Usage) -> float:
        step = math.ceil(len(usage.places) / _WINDOWS)
        words, around = self._tokens.words, []
        for place in usage.places[::step]:
            first, stop = self._matches[place][:2]
            around += words[max(0, first - _WINDOW) : first] + words[stop : stop + _WINDOW]
        context = set(terms_of(around))
        signature = self._kinship.signatures[reading.concept, reading.label]
        against = max((_overlap(context, rival) for rival in signature.rivals), default=0.0)
        return 2 * (math.log1p(_overlap(context, signature.own)) - math.log1p(against))

    def _beside(self, place: int, concept: int) -> float:
        """How surely a close relative stands next to the match, as in "copper, lead and zinc"."""
        matches, family = self._matches, self._kinship.family
        match, own, total = matches[place], family[concept], 0.0
        for near in range(max(0, place - 2), min(len(matches), place + 3)):
            other = matches[near]
            distance = max(other.first - match.stop, match.first - other.stop)
            if distance < _REACH and other.wording.key != match.wording.key:
                theirs = family[other.wording.readings[0].concept]
                shared = (own[relative] * theirs[relative] for relative in own.keys() & theirs)
                total += max(shared, default=0.0) * self._alone[near] * (1 - distance / _REACH)
        return min(total, 1.5)


def _overlap(context: set[str], signature: Mapping[str, float]) -> float:
    # fsum is exact, so the order of a set, which differs between processes, does not show.
    return math.fsum(map(signature.__getitem__, context & signature.keys()))


def _shifted(chance: float, log_odds: float) -> float:
    if not log_odds:
        return chance
    chance = min(chance, 0.97)
    scaled = chance * math.exp(log_odds)
    return scaled / (scaled + 1 - chance)
