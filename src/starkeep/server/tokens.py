"""One token for each channel, shared by every server of a home."""

import json
import secrets
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from starkeep.api.keep import Keep
from starkeep.domain.plain import from_json
from starkeep.system import files

CHANNELS = ("model", "host", "admin")
_RANDOM_BYTES = 32


@dataclass(frozen=True, slots=True, repr=False)
class Tokens:
    home: str
    """Where they were made, so that a copy of a home gets its own."""
    model: str
    host: str
    admin: str

    def channel_of(self, token: bytes) -> str:
        """Empty for a token that is not ours."""
        matches = [c for c in CHANNELS if secrets.compare_digest(token, getattr(self, c).encode())]
        return matches[0] if matches else ""


def token_file(home: Path) -> Path:
    return home / "server" / "tokens.json"


def load(keep: Keep) -> Tokens:
    """The home's tokens, made anew if they are missing, damaged or another home's."""
    file, home = token_file(keep.home), keep.home.resolve().as_uri()
    file.parent.mkdir(mode=files.FOLDER_MODE, exist_ok=True)
    file.parent.chmod(0o700)
    if tokens := _read(file, home):
        return tokens
    # The store's lock makes servers that start together agree.
    with keep.library.db.writing():
        return _read(file, home) or _create(file, home)


def _read(file: Path, home: str) -> Tokens | None:
    try:
        file.chmod(0o600)
        tokens = from_json(Tokens, file.read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        return None
    strong = {token for c in CHANNELS if len(token := getattr(tokens, c)) >= _RANDOM_BYTES}
    return tokens if tokens.home == home and len(strong) == len(CHANNELS) else None


def _create(file: Path, home: str) -> Tokens:
    tokens = Tokens(home, *(secrets.token_urlsafe(_RANDOM_BYTES) for _ in CHANNELS))
    with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
        json.dump(asdict(tokens), draft, indent=2)
    files.replace(Path(draft.name), file)
    return tokens
