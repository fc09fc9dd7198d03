"""Finds credentials by their shape: known prefixes, keys, headers, URLs and command options."""

import re
from collections.abc import Iterator
from functools import cache, partial

from starkeep.domain.startup import compiled
from starkeep.text.redaction_scanning import Finder, Span, class_table, long_runs
from starkeep.text.redaction_values import JUDGED_CHARS, is_stand_in, is_wordy, read_value

_TOKEN_CLASSES = class_table("_-", joiners=".+/=~")
_TOKEN_MIN_CHARS = 20
_DOTTED_PREFIX_CHARS = 6
# Prefixes that ordinary names have too. The rest must look random.
_COMMON_PREFIXES = (
    "sk- sk_ rk_ ak- key- hf_ npm_ gsk_ xai- r8_ re_ secret_ ntn_ pat_ sbp_ fw_ tvly-"
)
_VENDOR_SHAPES = {
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glsa_": r"[\w.-]{16,}(?<!\.)",
    "sk-ant- sk-proj- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ pplx- nvapi-": r"[\w-]{16,}",
    "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp- GOCSPX- dckr_pat_ lin_api_": r"[\w-]{16,}",
    "shpat_ shpss_ dop_v1_ lsv2_ figd_ PMAK- AGE-SECRET-KEY- hvs. ya29.": r"[\w.-]{20,}(?<!\.)",
    "AIza pypi- ATATT sntrys_ 1//0": r"[\w=-]{30,}",
    "AKIA ASIA": r"[A-Z0-9]{16,}",
    "LTAI AKID AKLT": r"[A-Za-z0-9]{16,}",
    "dapi": r"[0-9a-f]{32,}",
    "SG.": r"[\w-]{20,64}\.[\w-]{20,}",
    "eyJ": r"[\w-]{8,}+(?:\.[\w-]++){0,4}",
    _COMMON_PREFIXES: r"[\w-]{16,}",
}


@cache
def _vendor_pattern() -> re.Pattern[str]:
    # With no boundary in front of the prefixes, `re` can skip ahead to their first letters.
    return re.compile("|".join(map(re.escape, " ".join(_VENDOR_SHAPES).split())))


def vendor_tokens(text: str) -> Iterator[Span]:
    for start, stop in long_runs(text, _TOKEN_CLASSES, _TOKEN_MIN_CHARS):
        index = max(0, start - _DOTTED_PREFIX_CHARS)
        while prefix := _vendor_pattern().search(text, index, stop):
            index = prefix.end()
            if _starts_word(text, prefix.start()) and (rest := _token_rest(text, prefix)):
                index = rest.end()
                if _is_vendor_token(prefix[0], rest[0]):
                    yield prefix.start(), index


def _starts_word(text: str, index: int) -> bool:
    return compiled(r"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%..)").match(text, index) is not None


def _token_rest(text: str, prefix: re.Match[str]) -> re.Match[str] | None:
    shape = next(shape for known, shape in _VENDOR_SHAPES.items() if prefix[0] in known.split())
    return compiled(shape).match(text, prefix.end())


def _is_vendor_token(prefix: str, rest: str) -> bool:
    if prefix == "eyJ":
        return "." in rest
    is_common = prefix in _COMMON_PREFIXES.split() or prefix == "pypi-"
    return not (is_common and (is_wordy(rest) or _is_many_short_words(rest)))


def _is_many_short_words(value: str) -> bool:
    return value.islower() and compiled(r"[a-z0-9]{12}").search(value) is None


def secret_in(pattern: str, text: str, index: int, reach: int = 0) -> Span | None:
    """The group `secret` of `pattern`, which starts at the cue or up to `reach` before it."""
    if reach:
        match = compiled(pattern).search(text, max(0, index - reach), index + JUDGED_CHARS)
    else:
        match = compiled(pattern).match(text, index)
    return match.span("secret") if match and not is_stand_in(match["secret"]) else None


PEM_KEY = (
    r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?=[\s\S]{0,200}?[A-Za-z0-9+/]{16})"
    r"(?:(?:(?!-----)[\s\S]){0,20000}+-----END [A-Z0-9 ]{0,40}-----"
    # With no end, the key goes on for as long as its lines do.
    r"|(?:(?:\s|\\+[nr])*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+"
    r"|(?:[A-Za-z0-9+/=]|\\/){16,}+|[A-Za-z0-9+/=]++(?=[\r\n\\\"]|$)))++))"
)
WEBHOOK = (
    r"hooks?(?:\.slack\.com/(?:services|workflows|triggers)/|/(?=\d{15})|/(?<=bot/v2/hook/)|b2/)"
    r"(?P<secret>[\w/@-]{20,})"
)
TELEGRAM_TOKEN = r"(?<!\d)(?P<secret>\d{6,12}:[\w-]{34,})"
AUTHORIZATION = (
    r"(?i)authorization[\\\"'\]]{0,4} ?[:=：,] ?[\\\"']{0,4}"
    r"(?:(?:basic|bearer|token|bot|apikey|negotiate|ntlm) +(?!(?:token|auth)\w{0,12}\b)"
    r"|(?=[\w~+/=-]{0,40}\d)(?![\w.]{1,60}\())(?P<secret>[!#-&*+\--;=?-Z^_a-z|~]{8,})(?<![.:;])"
)
COOKIE = (
    r"(?i)cookie[\\\"']{0,4}[:：] ?[\\\"']{0,4}"
    r"(?P<secret>[\w.-]{1,80}=[!#-&(-:<-\[\]-~]++(?:; ?[\w.-]{1,80}=[!#-&(-:<-\[\]-~]*+)*+)"
)
PIN = r"(?i)(?<![a-z])pin(?: ?code| number|码)?(?: is | ?[:=：是为] ?)[\"'`]?(?P<secret>\d{4,12})\b"


def find_url_password(text: str, at: int) -> Span | None:
    """The cue is an @. A password can hold more of them, so the host follows the last."""
    scheme_end = text.rfind("://", max(0, at - 300), at)
    pattern = (
        r"://[^\s:/?#\"'<>\[]{0,100}:(?!\d{1,5}(?:[/?#,\"']|\\))"
        r"(?P<secret>(?:(?!://|[\"'],)[!-~]){1,256})@(?=[\w\[$<{/])"
    )
    if scheme_end < 0 or not (match := compiled(pattern).match(text, scheme_end)):
        return None
    secret = match["secret"]
    is_example = is_stand_in(secret) or secret in ("password", "pass")
    return None if is_example else match.span("secret")


def find_option(pattern: str, text: str, index: int) -> Span | None:
    """The value of a short option, which says nothing without its command's name."""
    match = compiled(pattern).match(text, index)
    if not match or not (value := read_value(text, match.end(), opened=match["quote"])):
        return None
    return None if is_stand_in(text[value[0] : value[1]]) else value


def option_finder(command: str, flag: str) -> Finder:
    arguments = r"(?:[^\n|;&]|(?<=\\)\n){0,300}?"
    return partial(find_option, rf"{command}(?= ){arguments} {flag}")
