"""Embedding features: how near a text lies to the topic, and how near to other subjects."""

from collections.abc import Callable, Container, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from semcrawl.analysis.relevance.background import BACKGROUND_SUBJECTS
from semcrawl.analysis.relevance.opening import keywords, without_parentheses
from semcrawl.analysis.weights import load_weights, weights_file
from semcrawl.base.memo import Memo
from semcrawl.text.embeddings import CACHED_TEXTS, Embedder
from semcrawl.text.models import ENGLISH_MODEL, MULTILINGUAL_MODEL, model_name
from semcrawl.text.token_vectors import TokenVectors
from similarity import Floats

_MIN_COSINE = 0.3
"""A vector is assigned to its nearest background subject only if their cosine is above this."""
_MIN_SHARE = 0.05
"""A background subject that is assigned this share of the topic's members is part of the topic."""
_KEYWORDS_WEIGHT = 0.6
_USUAL_COHESION = 0.4

NEUTRAL = dict.fromkeys(("centre", "name", "members", "background"), 0.0)
"""The features of an embedding that says nothing for the topic or against it."""


def to_unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-9)


class CentredEmbeddings:
    """Embeddings with the background subjects' mean direction projected out.

    A model's raw cosines say much about style and length, and their range varies by model.
    """

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self.weights = load_weights(_weights_name(embedder))
        self.can_estimate = model_name(embedder.folder) == Path(ENGLISH_MODEL).name
        """Token vectors are tuned for this model. Distilling a larger one would take minutes."""
        subjects = embedder.embed_all(BACKGROUND_SUBJECTS).astype(float)
        self._mean = to_unit(subjects.mean(axis=0))
        self.subjects = self._project(subjects)

    def supports(self, language: str) -> bool:
        return self._embedder.reads(language)

    def phrases(self, texts: Sequence[str]) -> Floats:
        return self._project(self._embedder.embed_all(texts).astype(float))

    def phrase(self, text: str) -> Floats:
        vector: Floats = self.phrases([text])[0]
        return vector

    def estimate(self, text: str) -> Floats:
        """About the phrase's vector, without the network. Zeros, unless it `can_estimate`."""
        if not self.can_estimate:
            return np.zeros_like(self._mean)
        return self._project(self._token_vectors.embed(text))

    @cached_property
    def _token_vectors(self) -> TokenVectors:
        return TokenVectors(self._embedder)

    def page(self, name: str, text: str, opening: int = 0) -> Floats:
        """The sum of two vectors: for how the page begins, and for the keywords of all of it."""
        beginning = f"{name}: {without_parentheses(text[opening : opening + 800])}"
        # `embed_all` caches, which matters because each profile asks for the same page.
        vectors = self._embedder.embed_all([beginning, ", ".join(keywords(text)) or name])
        return self._project(vectors[0] + _KEYWORDS_WEIGHT * vectors[1].astype(float))

    def _project(self, vectors: Floats) -> Floats:
        return to_unit(vectors - (vectors @ self._mean)[..., None] * self._mean)


class TopicEmbedding:
    """A topic as vectors: its names, and a sample of its members (concepts or example pages)."""

    def __init__(self, encoder: CentredEmbeddings, names: Floats, members: Floats) -> None:
        centre = to_unit(to_unit(names.mean(axis=0)) + to_unit(members.mean(axis=0)))
        self.cohesion = _cohesion(members)
        same = _assigned_shares(np.vstack([centre, names]), encoder.subjects) > 0
        part = _assigned_shares(members, encoder.subjects) >= _MIN_SHARE
        background = encoder.subjects[~(same | part)]
        self._references = np.vstack([centre, names, members, background]).astype(np.float32)
        """In one small matrix, since reading it is most of what a phrase's cosines cost."""
        self._members = slice(1 + len(names), 1 + len(names) + len(members))
        self._exact = Memo(partial(self._row, encoder.phrase), CACHED_TEXTS)
        self._estimated = Memo(partial(self._row, encoder.estimate), CACHED_TEXTS)

    def cosines(self, vectors: Floats) -> dict[str, Floats]:
        """Each vector's cosines with the topic, and with the nearest subject that is not in it."""
        cosines = (vectors.astype(np.float32) @ self._references.T).astype(float)
        members = self._members
        nearest = np.sort(cosines[..., members])[..., -3:]
        return {
            "centre": cosines[..., 0],
            "name": cosines[..., 1 : members.start].max(axis=-1),
            "members": nearest.sum(axis=-1) / nearest.shape[-1],
            "background": cosines[..., members.stop :].max(axis=-1),
        }

    def phrase_cosines(self, texts: Sequence[str], embedded: Container[str]) -> dict[str, Floats]:
        """The `cosines` of phrases: exact for those to be `embedded`, estimated for the rest."""
        rows = [(self._exact if text in embedded else self._estimated)[text] for text in texts]
        return dict(zip(NEUTRAL, np.array(rows).T, strict=True))

    def _row(self, embed: Callable[[str], Floats], text: str) -> Floats:
        return np.array(list(self.cosines(embed(text)).values()))


def _cohesion(vectors: Floats) -> float:
    """The mean cosine of two of these, smoothed by a prior so that one vector is enough."""
    others = (np.sum(vectors.sum(axis=0) ** 2) - len(vectors)) / len(vectors)
    return float(others + 0.5 * _USUAL_COHESION) / (len(vectors) - 0.5)


def _weights_name(embedder: Embedder) -> str:
    """A model that has no weights of its own gets those of the default model of its kind."""
    if weights_file(name := model_name(embedder.folder)).is_file():
        return name
    return Path(MULTILINGUAL_MODEL if embedder.reads("und") else ENGLISH_MODEL).name


def _assigned_shares(vectors: Floats, subjects: Floats) -> Floats:
    """The share of the vectors that is assigned to each subject, as its nearest."""
    cosines = vectors @ subjects.T
    nearest = cosines.argmax(axis=1)[cosines.max(axis=1) > _MIN_COSINE]
    return np.bincount(nearest, minlength=len(subjects)) / len(vectors)
