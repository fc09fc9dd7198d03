"""Reads the value after a name, and tells words, code and placeholders from random characters."""

import re
from itertools import pairwise

from starkeep.domain.startup import compiled
from starkeep.text.redaction_scanning import Span

JUDGED_CHARS = 256

_QUOTE = r"\\{0,3}[\"'`“‘「]"
# Symbols belong to a bare value, up to a quote, an escape or a tag that closes what holds it.
_BARE_VALUE = (
    r"(?:[\w!#-%(-+\--/:=-@^À-ԯ]++|(?!\\{0,3}[\"'`](?:[,:;.})\]>]*+(?:[^!-~]|$)|[,:}\]][\"'{}\[\]])"
    r"|\\[nr]\W|</|\]\]>|[&;,][A-Za-z][\w.-]{1,30}=)[!-~])*+"
)
_NEXT_FIELD = r"([&;,])([A-Za-z][\w.-]{1,30})="
_CLOSING_QUOTES = {"“": "”", "‘": "’", "「": "」"}

_STAND_IN = (
    r"\$\{?(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)\}?$|\$\{\{|\$[({][\w.]+(?:[ :)}]|$)|\$env:|%\w+%$"
    r"|\{\{[ .\w]|#?\{[a-z_][\w.()\[\]]*(?:![rs])?\}?$|\{\d?\}$|%(?:\(\w+\))?[sr]$"
    r"|</?[\w |-]+>?$|<\W?[\w |-]+\W?>$|\[[A-Za-z]+\]?$"
    r"|[\W_xX]{0,3}$|[*.xX•-]+$|(?i:your[ _-])|[\w-]*(?:\.\.\.|…|\*\*\*|xxxx)$"
)
WORD_ENDING = r"[a-z-]{2,16}(?:ed|ing|[ai]ble|ly|ive|[ae]nt|ions?|ity|ory|al|ous|less|ness)"
# For each letter, those that commonly follow it in English words.
_FOLLOWERS = (
    "a:bcdfgiklmnprstuvwxy b:abeijlorsuy c:acehiklortuy d:abdegilorsuy e:abcdefgilmnopqrstvwxy"
    " f:aefilortuy g:aeghilnorsu h:aeimortuy i:abcdefgklmnoprstvxz j:aeosu k:aeinsuw"
    " l:adefilopstuvy m:abeilmopsuy n:acdefgiklnopstuvy o:abcdefgijklmnoprstuvwxy"
    " p:aehiloprstuy q:lu r:acdefgiklmnorstuvy s:acehiklmopqstuwy t:acehiloprstuwy"
    " u:abcdefgilmnprst v:aeio w:aehinors x:aceipt y:eimnopst z:aeio"
)
_COMMON_PAIRS = frozenset(row[0] + after for row in _FOLLOWERS.split() for after in row[2:])
_SHORT_WORDS = frozenset("a as at by db id if in is my no of on or os pw to up".split())


def split_words(value: str) -> list[str]:
    return compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+").findall(value)


def read_value(text: str, start: int, *, opened: str = "", limit: int = 0) -> Span | None:
    """The inside of the quotes at `start`, or else the run up to a space or the next field."""
    end = start + limit if limit else len(text)
    if not opened and (
        opening := compiled(rf"(?:[bru](?=[\"']))?(\"\"\"|{_QUOTE})").match(text, start)
    ):
        opened, start = opening[1], opening.end()
    if opened:
        closing = re.escape(_CLOSING_QUOTES.get(opened, opened))
        if inside := compiled(rf"(?:(?!{closing})(?:\\.|.)){{0,4096}}+(?={closing})").match(
            text, start
        ):
            return inside.span() if inside[0] else None
    stop = start
    while run := compiled(_BARE_VALUE).match(text, stop, end):
        stop = run.end()
        field = compiled(_NEXT_FIELD).match(text, stop, end)
        if not field or (stop - start >= 4 and _is_field_name(field, start)):
            break
        stop = field.end()
    value = text[start:stop].removesuffix("**").rstrip(".,;:)]}\\")
    return (start, start + len(value)) if value else None


def _is_field_name(field: re.Match[str], start: int) -> bool:
    """Whether `&page=` or `;Database=` starts the next field, and is not part of a password."""
    in_query = compiled(r"[?&][\w.-]+=$").search(field.string, max(0, start - 60), start)
    if field[1] == "&" and in_query:
        return field[2].islower() or is_wordy(field[2])
    return field[2].replace("_", "").isalpha() and len(field[2]) >= 3 and is_wordy(field[2])


def is_stand_in(value: str) -> bool:
    """A variable, a template field, a mask or a placeholder."""
    return compiled(_STAND_IN).match(value[:JUDGED_CHARS]) is not None


def is_wordy(value: str) -> bool:
    """Whether `value` is made of words, as names and paths are and random characters are not."""
    oddities = letters = 0
    for word in split_words(value[:JUDGED_CHARS]):
        word = word.lower()
        letters += len(word)
        if word.isdigit():
            oddities += 1 + len(word) // 3
        elif len(word) <= 2:
            oddities += word not in _SHORT_WORDS
        elif len(word) >= 15 and not compiled(WORD_ENDING).fullmatch(word):
            oddities += len(word)
        else:
            oddities += sum(a + b not in _COMMON_PAIRS for a, b in pairwise(word))
    return oddities < 2 + letters // 10


def is_code(value: str) -> bool:
    """A call, a subscript or an attribute, as in `token = get_token()`."""
    if compiled(
        r"(?:self|this|cls|os|process)\.[A-Za-z_]|[a-z_][a-z0-9_]+\.[a-z0-9_.]{3,}\("
    ).match(value):
        return True
    match = compiled(r"[(\[{*&!]{0,2}([A-Za-z_][\w.]*)(?:[(\[<]|::|->|\?\.)([^#$@^~`]*)").fullmatch(
        value
    )
    return bool(match and is_wordy(match[1]) and (len(match[1]) > 6 or is_wordy(match[2])))


def is_reference(value: str, quoted: bool) -> bool:
    """A path, or the name of a variable that holds the credential."""
    pattern = r"(?:~|\.{0,2}|[A-Z]:)[/\\][\w./\\-]*|[A-Z]+(?:_[A-Z0-9]+)+"
    if not quoted:
        pattern += r"|[A-Za-z_$]\w*(?:[./][A-Za-z_]\w*)+|[a-z]*(?:_[a-z]+\d?)+"
    return compiled(pattern).fullmatch(value) is not None and is_wordy(value)
