"""Stored text must not be able to close the wrapper that it is shown in."""

import re

from starkeep.domain.startup import late_pattern

# Our wrappers, the hosts' around them, and chat-template markers. A model reads through padding.
_WRAPPER_TAG = late_pattern(
    r"[<＜](?=[\s/／\\\u00ad\u200b-\u200f\u2060\ufeff]*(?:starkeep|system|developer)|[|｜])", re.I
)


def escaped(text: str) -> str:
    return _WRAPPER_TAG.sub("&lt;", text) if "<" in text or "＜" in text else text
