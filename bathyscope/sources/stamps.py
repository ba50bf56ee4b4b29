"""Tell one file from another, wherever it is moved and whatever it is called."""

import hashlib
from pathlib import Path

SAMPLED_BYTES = 2**16


def stamp(path: Path) -> str:
    """From its size and its first and last bytes."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(SAMPLED_BYTES)
        file.seek(max(len(head), size - SAMPLED_BYTES))
        return f"{size}-{hashlib.sha256(head + file.read()).hexdigest()[:16]}"
