"""Compile `glossary.txt`, beside this script, into the table that ships in the package."""

import struct
from collections.abc import Iterator
from pathlib import Path

from starkeep.text.glossary import GLOSSARY_PATH, read_sense

SOURCE = Path(__file__).with_name("glossary.txt")


def senses() -> Iterator[str]:
    """Each after the name of its section."""
    section = ""
    for line in SOURCE.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            yield from (f"{section} {sense.strip()}" for sense in line.split(","))


def compiled() -> bytes:
    keys, lines = set(), b""
    for sense in senses():
        keys |= {(entry.word.ids[-1], len(lines)) for entry in read_sense(sense)}
        lines += f"{sense}\n".encode()
    ids, offsets = zip(*sorted(keys), strict=True)
    return struct.pack(f"<{1 + 2 * len(ids)}I", len(ids), *ids, *offsets) + lines


if __name__ == "__main__":
    GLOSSARY_PATH.write_bytes(compiled())
