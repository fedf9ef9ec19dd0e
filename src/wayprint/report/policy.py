"""What the browser lets a page do: run its own script, and fetch only the tiles that were asked for."""

import base64
import hashlib
import re

from wayprint.runtime.errors import InputError

_ADDRESS = re.compile(r"(https?://[a-z0-9.-]+(?::\d+)?)[/?]\S*", re.IGNORECASE | re.ASCII)


def check_tiles(tiles: str) -> str:
    """Return the server of a tile address, or refuse an address that a page could not use.

    Examples
    --------
    >>> check_tiles("https://tiles.example.org/{z}/{x}/{y}.png")
    'https://tiles.example.org'
    """
    match = _ADDRESS.fullmatch(str(tiles))
    if not match or set(re.findall(r"\{[^{}]*\}", tiles)) != {"{x}", "{y}", "{z}"}:
        raise InputError(
            "tiles must be an http or https address with {z}, {x} and {y}, and nothing else in braces, such "
            f"as https://tiles.example.org/{{z}}/{{x}}/{{y}}.png; got {tiles!r}."
        )
    return match[1]


def content_policy(script: str, tile_server: str | None) -> str:
    """The page's Content-Security-Policy."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; base-uri 'none'; "
        f"form-action 'none'; img-src data: {tile_server or ''}"
    ).rstrip()
