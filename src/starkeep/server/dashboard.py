"""The dashboard's built files. They hold nothing of the store, so they need no token."""

import os
from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import FileResponse

from starkeep.domain.errors import NotFoundError

ASSETS = "/assets/"

# `mimetypes` asks the Windows registry, where .js is often plain text.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; worker-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    ),
    "referrer-policy": "no-referrer",
}


def built_folder() -> Path:
    folder = Path(os.environ.get("STARKEEP_DASHBOARD") or Path(__file__).with_name("static"))
    if not (folder / "index.html").is_file():
        raise NotFoundError("The dashboard is not built. In a clone, run `make dashboard`.")
    return folder


def page(_: Request) -> Response:
    return _served(built_folder() / "index.html")


def asset(request: Request) -> Response:
    # The name is only compared, and never made into a path.
    for file in (built_folder() / "assets").iterdir():
        if file.name == request.path_params["name"]:
            return _served(file)
    raise NotFoundError("The dashboard has no such file. Reload the page.")


def _served(file: Path) -> Response:
    return FileResponse(file, media_type=_TYPES.get(file.suffix), headers=_HEADERS)
