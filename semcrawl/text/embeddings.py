"""Sentence embeddings: finding the model, and running it without torch."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ontologies.cache import cached_json
from semcrawl.text import models

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

log = logging.getLogger(__name__)

MAX_TOKENS = 64
CACHED_TEXTS = 20_000
_TRANSLATIONS = (
    ("The dog is barking.", "Der Hund bellt.", "Собака лает.", "犬が吠えている。"),
    ("We pay taxes.", "Wir zahlen Steuern.", "Мы платим налоги.", "私たちは税金を払う。"),
)


def find_model(name_or_folder: str) -> Path | None:
    """The folder of a model, fetched if need be. If it can't be had, warn and return None."""
    name = models.ENGLISH_MODEL if name_or_folder == models.AUTO else name_or_folder
    try:
        folder = models.local_model(name) or models.download_model(name)
        models.onnx_file(folder)
        if name not in (models.ENGLISH_MODEL, models.MULTILINGUAL_MODEL):
            Embedder(folder).embed("")  # Better one warning now than an error for each page.
        return folder
    except Exception as error:  # The hub, its HTTP client and the disk raise different errors.
        log.warning(
            "Going on without embeddings from %s: the model can't be had (%s). Name another with "
            "the `model` setting, or pass --no-embeddings.",
            name,
            str(error).strip().partition("\n")[0] or type(error).__name__,
        )
        return None


def _languages(card: Path) -> list[str]:
    from huggingface_hub.repocard import metadata_load  # It is slow to import, so callers cache.

    stated = (metadata_load(card) or {}).get("language") or []
    return list(map(str, stated if isinstance(stated, list) else [stated]))


class Embedder:
    """Turns texts into unit vectors, on one thread.

    Texts are not batched. A quantised model scales its activations by their range over
    the whole batch, so in a batch a text's vector would depend on its neighbours, and a replayed
    crawl on the timing of its workers. One at a time is about as fast as a full-precision batch.
    """

    def __init__(self, folder: Path, max_tokens: int = MAX_TOKENS) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            models.onnx_file(folder), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = {node.name for node in self._session.get_inputs()}
        tokenizer = Tokenizer.from_file(folder / models.TOKENIZER)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_tokens)
        self._tokenizer = tokenizer.compile()
        self._max_tokens = max_tokens
        self.vocabulary_size: int = self._tokenizer.get_vocab_size()
        self.folder = folder
        self._pooling = models.read_config(folder / models.POOLING)
        config = models.read_config(folder / models.PROMPTS)
        # Models that tell queries from passages advise the query's prefix for comparing texts.
        prompts = config.get("prompts", {})
        self._prefix = prompts.get(config.get("default_prompt_name") or "query", "")
        self._passage_prefix = prompts.get("passage") or prompts.get("document", "")

    def reads(self, language: str) -> bool:
        """By its model card. If that names no language, it reads English, or all by a test."""
        if self._stated_languages:
            return not self._stated_languages.isdisjoint([language, "multilingual"])
        return language == "en" or self._knows_translations

    @cached_property
    def _stated_languages(self) -> frozenset[str]:
        if not (card := self.folder / models.CARD).is_file():
            return frozenset()
        key, read = models.file_key(card), partial(_languages, card)
        # An empty list is an answer too, which by default would count as out of date.
        return frozenset(cached_json("languages", key, read, is_current=lambda _: True))

    @cached_property
    def _knows_translations(self) -> bool:
        """Whether sentences differ in other languages along the same direction as in English."""
        first, second = map(self.embed_all, _TRANSLATIONS)
        english, *others = first - second
        return all(other @ english > 0.4 * (english @ english) for other in others)

    def embed(self, text: str, *, is_passage: bool = False) -> "Vectors":
        """The vector of a text's first `max_tokens` tokens. A passage is what queries look for."""
        prefix = self._passage_prefix if is_passage else self._prefix
        vector: Vectors = self._run([self._tokenizer.encode(prefix + self._readable(text)).ids])[0]
        return vector

    def embed_all(self, texts: Iterable[str]) -> "Vectors":
        """One row for each of some short texts, cached because anchor texts recur."""
        import numpy as np

        return np.array([self._cached_embed(text) for text in texts], dtype=np.float32)

    @cached_property
    def _cached_embed(self) -> Callable[[str], "Vectors"]:
        from semcrawl.text.vector_cache import VectorCache

        files = models.onnx_file(self.folder), self.folder / models.TOKENIZER
        model = *map(models.file_key, files), self._pooling, self._prefix, self._max_tokens
        return lru_cache(CACHED_TEXTS)(VectorCache(self.embed, model).embed)

    def embed_tokens(self, tokens: Iterable[int]) -> "Vectors":
        """One row for each token of the vocabulary that is given, as a text of its own."""
        *before, end = self._tokenizer.encode(self._prefix).ids
        return self._run([[*before, token, end] for token in tokens])

    def tokens(self, text: str) -> list[int]:
        """The text's first tokens, without the model's marks for its start and its end."""
        return list(self._tokenizer.encode(self._readable(text), add_special_tokens=False).ids)

    def _readable(self, text: str) -> str:
        """The tokenizer refuses lone surrogates, and reads all that it is given before it cuts."""
        return text[: self._max_tokens * 12].encode(errors="replace").decode()

    def _run(self, texts: Sequence[Sequence[int]]) -> "Vectors":
        """A unit vector for each of some texts, which have the same number of tokens."""
        import numpy as np

        ids = np.array(texts, dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        # Some models pool for themselves, and give one vector for each text.
        vectors = self._pooled(output.astype(np.float32).reshape(len(ids), -1, output.shape[-1]))
        return cast("Vectors", vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _pooled(self, tokens: "Vectors") -> "Vectors":
        if self._pooling.get("pooling_mode_cls_token"):
            tokens = tokens[:, :1]
        elif self._pooling.get("pooling_mode_lasttoken"):
            tokens = tokens[:, -1:]
        pool = tokens.max if self._pooling.get("pooling_mode_max_tokens") else tokens.mean
        return cast("Vectors", pool(axis=1))
