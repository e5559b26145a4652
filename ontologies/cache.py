"""Compiled results kept between runs. Losing them, or failing to keep them, costs only time."""

import hashlib
import logging
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
import platformdirs

log = logging.getLogger(__name__)

VERSION = 4
"""Goes up whenever the same files would compile to something else."""
MAX_ENTRIES = 64


def cache_dir() -> Path:
    """`SEMCRAWL_CACHE`, or else the user's cache folder. It may not exist yet."""
    chosen = os.environ.get("SEMCRAWL_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("semcrawl")


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, never a part. Raises OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        scratch.write_bytes(data)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def recall(key: object) -> Any:
    """What was stored under this key, or None if nothing sound is there."""
    path = _path(key)
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return None
    if content[:4] != _checksum(content[4:]) or len(content) == 4:
        return None
    with suppress(OSError):
        path.touch()
    return orjson.loads(content[4:])


def store(key: object, value: object) -> None:
    """Keeps plain data under a key of plain data, and drops the entries longest unused."""
    path = _path(key)
    try:
        content = orjson.dumps(value)
        write_atomically(path, _checksum(content) + content)
        entries = sorted(path.parent.glob("*.taxonomy"), key=lambda entry: entry.stat().st_mtime)
        for entry in entries[:-MAX_ENTRIES]:
            entry.unlink()
    except (OSError, orjson.JSONEncodeError) as error:
        log.debug("Not cached: %s", error)


def _path(key: object) -> Path:
    digest = hashlib.sha256(ascii((VERSION, key)).encode()).hexdigest()
    return cache_dir() / "ontologies" / f"{digest}.taxonomy"


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)
