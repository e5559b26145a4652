"""A cache of embeddings in one file, so that no two processes run the network on the same text."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ontologies.cache import cache_dir

MAX_BYTES = 64_000_000
_CHECKSUM_BYTES = 8

Vector = NDArray[np.float32]


def cache_file() -> Path:
    return cache_dir() / "vectors.bin"


class VectorCache:
    """A direct-mapped cache without locks (Hyatt & Mann 2002). The file holds no text.

    A text's hash picks its slot. That holds a vector, and a checksum of the model, the text and
    the vector. So another text's vector, or one that is half written, is simply not found.
    """

    def __init__(self, embed: Callable[[str], Vector], model: object) -> None:
        """`model` has, in its `repr`, all else that decides a text's vector."""
        self._embed = embed
        self._model = model
        self._path = cache_file()
        self._slot_bytes = _CHECKSUM_BYTES + embed("").nbytes
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)

    def embed(self, text: str) -> Vector:
        """A file that can't be read or written costs only time."""
        key = ascii((self._model, text)).encode()
        offset = crc32(key) % (MAX_BYTES // self._slot_bytes) * self._slot_bytes
        with suppress(OSError), self._opened() as file:
            file.seek(offset)
            slot = file.read(self._slot_bytes)
            checksum, stored = slot[:_CHECKSUM_BYTES], slot[_CHECKSUM_BYTES:]
            if checksum == _checksum(key + stored):
                return np.frombuffer(stored, np.float32)
        vector = self._embed(text)
        with suppress(OSError), self._opened() as file:
            file.seek(offset)
            file.write(_checksum(key + vector.tobytes()) + vector.tobytes())
        return vector

    def _opened(self) -> BinaryIO:
        def creating(path: str, flags: int) -> int:
            return os.open(path, flags | os.O_CREAT, 0o600)

        return open(self._path, "r+b", buffering=0, opener=creating)


def _checksum(data: bytes) -> bytes:
    return blake2b(data, digest_size=_CHECKSUM_BYTES).digest()
