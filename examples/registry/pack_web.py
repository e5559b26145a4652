"""Pack web.toml into web.warc. Run it as `python -m examples.registry.pack_web`."""

import tomllib
from pathlib import Path

from examples.pack_site import HTML, archive

HERE = Path(__file__).parent


def packed() -> bytes:
    web = tomllib.loads((HERE / "web.toml").read_text(encoding="utf-8"))
    return archive(
        (url, reply.get("status", "200 OK"), reply.get("type", HTML), reply["body"].encode())
        for url, reply in web.items()
    )


if __name__ == "__main__":
    (HERE / "web.warc").write_bytes(packed())
