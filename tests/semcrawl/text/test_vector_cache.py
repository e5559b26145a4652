import numpy as np
import pytest

from semcrawl.text import vector_cache
from semcrawl.text.embeddings import Embedder
from semcrawl.text.vector_cache import VectorCache, cache_file
from tests.support.relevance import model


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMCRAWL_CACHE", str(tmp_path / "cache"))


def letters(text):
    return np.array([text.count(letter) for letter in "abc"], np.float32)


def embedded(texts, model="letters"):
    """The vectors that a new cache gives, and the texts that it had to embed for them."""
    asked = []
    cache = VectorCache(lambda text: asked.append(text) or letters(text), model)
    asked.clear()
    return [cache.embed(text).tolist() for text in texts], asked


def test_what_one_cache_has_embedded_another_finds():
    assert embedded(["abba", "c\ud800"]) == ([[2, 2, 0], [0, 0, 1]], ["abba", "c\ud800"])
    assert embedded(["c\ud800", "abba", "cab"]) == ([[0, 0, 1], [2, 2, 0], [1, 1, 1]], ["cab"])


def test_another_models_vector_is_not_taken():
    embedded(["abba"])
    assert embedded(["abba"], model="another")[1] == ["abba"]


def test_texts_that_share_a_slot_keep_their_own_vectors_and_the_file_its_size(monkeypatch):
    monkeypatch.setattr(vector_cache, "MAX_BYTES", 50)
    texts = ["a" * n for n in range(20)] * 2
    assert embedded(texts)[0] == [[len(text), 0, 0] for text in texts]
    assert cache_file().stat().st_size <= 50


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:-1] + b"\x7f"])
def test_a_half_written_vector_is_embedded_again(damage):
    embedded(["abba"])
    cache_file().write_bytes(damage(cache_file().read_bytes()))
    assert embedded(["abba"]) == ([[2, 2, 0]], ["abba"])
    assert embedded(["abba"])[1] == []


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert embedded(["abba", "abba"]) == ([[2, 2, 0]] * 2, ["abba"] * 2)


def test_a_models_cached_vector_is_exactly_the_one_that_its_network_gives():
    text = "The barn owl hunts voles at night"
    first, cached = (Embedder(model()).embed_all([text])[0] for _ in range(2))
    assert first.tolist() == cached.tolist() == Embedder(model()).embed(text).tolist()
    assert first.tolist() != Embedder(model(), max_tokens=4).embed_all([text])[0].tolist()
    assert b"owl" not in cache_file().read_bytes()
