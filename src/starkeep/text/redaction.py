"""Takes credentials, private passages and binary data out of text before it is stored.

A substring search looks for cues, and a pattern runs only where one stands.
There it either looks a bounded way or consumes what it reads, so time stays linear.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import partial

from starkeep.domain.startup import compiled
from starkeep.text.redaction_binary import base64_blocks, data_urls
from starkeep.text.redaction_names import (
    Name,
    find_login,
    find_named,
    find_named_afterwards,
    find_named_in_chinese,
)
from starkeep.text.redaction_scanning import Finder, Span, one_byte_each
from starkeep.text.redaction_shapes import (
    AUTHORIZATION,
    COOKIE,
    PEM_KEY,
    PIN,
    TELEGRAM_TOKEN,
    WEBHOOK,
    find_option,
    find_url_password,
    option_finder,
    secret_in,
    vendor_tokens,
)

REDACTED = "[redacted]"
PRIVATE = "[private]"
BINARY = "[binary data]"


def redact(text: str) -> str:
    """Return `text` with `[private]` for private passages and `[redacted]` for credentials."""
    # A replacement can bring a name and a value within reach of each other.
    while (redacted := _redact_once(text)) != text:
        text = redacted
    return text


def drop_binary(text: str) -> str:
    """Return `text` with `[binary data]` for data: URLs and long runs of base64."""
    return _replace(text, [*data_urls(text), *base64_blocks(text)], BINARY)


def _redact_once(text: str) -> str:
    lowered = one_byte_each(text).lower().decode()
    if "<private" in lowered and (passages := list(_private_passages(text, lowered))):
        return _replace(text, passages, PRIVATE)
    spans = list(vendor_tokens(text))
    for haystack, finders in ((lowered, _FINDERS), (text, _CHINESE_FINDERS)):
        for cue in filter(haystack.__contains__, finders):
            spans.extend(_found_at_cues(text, haystack, cue, finders[cue]))
    return _replace(text, [span for span in spans if not _touches_marker(text, span)], REDACTED)


def _found_at_cues(text: str, haystack: str, cue: str, find: Finder) -> Iterator[Span]:
    next_cue = compiled(cue + _CUE_CONDITIONS.get(cue, "")).search
    index = 0
    while found := next_cue(haystack, index):
        index = found.end()
        if span := find(text, found.start()):
            yield span
            index = max(index, span[1])


def _touches_marker(text: str, span: Span) -> bool:
    """Whether replacing `span` would only rewrite, or cut into, what is already redacted."""
    return any(
        text.find(marker, max(0, edge - len(marker) + 1), edge + len(marker) - 1) >= 0
        or text[span[0] : span[1]] == marker
        for marker in (REDACTED, PRIVATE)
        for edge in span
    )


def _replace(text: str, spans: list[Span], marker: str) -> str:
    if not spans:
        return text
    pieces: list[str] = []
    done = 0
    for start, stop in sorted(spans):
        if start > done or not pieces:
            pieces += (text[done:start], marker)
        done = max(done, stop)
    return "".join([*pieces, text[done:]])


def _private_passages(text: str, lowered: str) -> Iterator[Span]:
    """A tag that is never closed takes the rest of the text, unless it is code."""
    opened: list[Span] = []
    for tag in compiled(r"<(/?)private(?:\s[^<>]{0,200})?>").finditer(lowered):
        if not tag[1]:
            opened.append(tag.span())
        elif opened:
            yield opened.pop()[0], tag.end()
    fences = [fence.start() for fence in compiled("```").finditer(text)] if opened else []
    for start, stop in opened:
        if not _is_code(text, start, stop, is_fenced=bisect(fences, start) % 2 == 1):
            yield start, len(text)
            return


def _is_code(text: str, start: int, stop: int, *, is_fenced: bool) -> bool:
    """As in `List<Private>` and `<Private />`, or the tag itself in backticks."""
    tag, before = text[start:stop], text[max(0, start - 1) : start]
    if tag.endswith("/>") or (before == "`" == text[stop : stop + 1]):
        return True
    is_glued = compiled(r"[A-Za-z0-9_]").match(before) is not None
    ends_type = compiled(r"[`,;)\]>]|\(\)|\[\]|::| ?[={]").match(text, stop) is not None
    if tag.startswith("<private"):
        return is_glued and ends_type
    has_more = compiled(r"[=,]| extends ").search(tag) is not None
    return is_glued or ends_type or has_more or is_fenced or text.endswith("::", 0, start)


def _first_of(*finders: Finder) -> Finder:
    def find(text: str, index: int) -> Span | None:
        for finder in finders:
            if span := finder(text, index):
                return span
        return None

    return find


def _in_chinese(kind: Name, cues: Iterable[str]) -> dict[str, Finder]:
    return dict.fromkeys(
        cues, _first_of(partial(find_named_in_chinese, kind), find_named_afterwards)
    )


_NO_QUOTE = "(?P<quote>)"
_FINDERS: dict[str, Finder] = {
    **dict.fromkeys(
        "pass pw psk secret token key credential bearer sig sessionid".split(), find_named
    ),
    **dict.fromkeys(("login", "logon", "cred", "account", "user"), find_login),
    "password": find_named_afterwards,
    "auth": _first_of(partial(secret_in, AUTHORIZATION), find_named),
    "cookie": partial(secret_in, COOKIE),
    "pin": partial(secret_in, PIN),
    "-----begin": partial(secret_in, PEM_KEY),
    "hook": partial(secret_in, WEBHOOK),
    ":aa": partial(secret_in, TELEGRAM_TOKEN, reach=12),
    "@": find_url_password,
    "curl": option_finder(
        "curl", r"(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])(?P<quote>[\"']?)[^\s:]{0,80}:"
    ),
    "mysql": option_finder(r"mysql\w{0,8}", rf"-p{_NO_QUOTE}"),
    "mariadb": option_finder("mariadb", rf"-p{_NO_QUOTE}"),
    "mongo": option_finder(r"mongo(?:sh|dump|restore)", rf"-p {_NO_QUOTE}(?!-)"),
    "sshpass": partial(find_option, rf"sshpass -p ?{_NO_QUOTE}"),
    "docker login": option_finder("docker login", rf"-p {_NO_QUOTE}"),
    "redis-cli": option_finder("redis-cli", rf"-a {_NO_QUOTE}"),
    "identified": partial(find_option, r"(?i)identified (?:with \w{1,40} )?by (?P<quote>[\"'])"),
}
# Logs are full of "passed" and "tokens". These rule them out without leaving `re`.
_CUE_CONDITIONS = {
    "pass": r"(?!e[dns]|ing|age|ive|ion|port)",
    "token": r"(?!s\b|iz)",
    "key": r"(?!word|board|error|s\b)",
    "auth": r"(?=orization|[\"'\\]{0,4} ?[:=])",
    "sig": r"(?<=[?&;-]sig)(?=(?:nature)?=)",
    "pin": r"(?<![a-z]pin)(?![abd-z])",
    "hook": r"(?=[sb/])",
    ":aa": r"(?<=\d{6}:aa)",
    "user": r"(?=(?:name)?(?: ?/ ?| and )pass)",
    "@": r"(?=[\w\[$<{/])",
}
_CHINESE_FINDERS = {
    **_in_chinese(Name.PASSWORD, "密码 密碼 口令".split()),
    **_in_chinese(Name.TOKEN, "密钥 秘钥 私钥 金鑰 密鑰 令牌 凭证 凭据 授权码".split()),
    **dict.fromkeys("账号 帐号 帳號 账户 账密 登录 登入 用户名".split(), find_login),
}
