"""Runs `graphstore.embedded.worker` for one request."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

# This very package, however it came onto the path.
_START = """
import sys
sys.path.insert(0, sys.argv[1])
from graphstore.embedded.worker import main
main()
"""
# Each of these would otherwise reserve address space that a cap on memory may not allow.
_FRUGAL = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "2",
    "OPENBLAS_NUM_THREADS": "1",
}


def ask_worker(request: Mapping[str, Any], timeout: float | None) -> dict[str, Any]:
    """The worker's reply. It does not outlive this call, nor this process."""
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])]
    pipe, output = subprocess.PIPE, bytearray()
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env=os.environ | _FRUGAL
    ) as worker:

        def converse() -> None:
            # Not `communicate`, which closes stdin: the worker takes that for our death.
            assert worker.stdin and worker.stdout
            with suppress(OSError):
                worker.stdin.write(json.dumps(request).encode() + b"\n")
                worker.stdin.flush()
            output.extend(worker.stdout.read())

        conversation = threading.Thread(target=converse, daemon=True)
        conversation.start()
        try:
            conversation.join(timeout)
            if timeout is not None and conversation.is_alive():
                raise subprocess.TimeoutExpired(command, timeout)
        finally:
            worker.kill()
            conversation.join()
    last_line = output.rstrip().rpartition(b"\n")[2]
    try:
        return dict(json.loads(last_line))
    except (ValueError, TypeError):
        return {"failed": f"Ladybug stopped. {last_line[-300:].decode(errors='replace')}".strip()}
