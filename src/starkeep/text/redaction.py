"""Takes credentials, private passages and binary data out of text before it is stored.

A substring search looks for cues, and a pattern runs only where one stands.
There it either looks a bounded way or consumes what it reads, so time stays linear.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cache, lru_cache, partial
from itertools import pairwise
from string import ascii_letters, digits

REDACTED = "[redacted]"
PRIVATE = "[private]"
BINARY = "[binary data]"

_Span = tuple[int, int]
_Finder = Callable[[str, int], _Span | None]
"""Given a text and the index of a cue, the span of the credential there."""


def redact(text: str) -> str:
    """Return `text` with `[private]` for private passages and `[redacted]` for credentials."""
    # A replacement can bring a name and a value within reach of each other.
    while (redacted := _redact_once(text)) != text:
        text = redacted
    return text


def drop_binary(text: str) -> str:
    """Return `text` with `[binary data]` for data: URLs and long runs of base64."""
    return _replace(text, [*_data_urls(text), *_base64_blocks(text)], BINARY)


def _redact_once(text: str) -> str:
    lowered = _one_byte_each(text).lower().decode()
    if "<private" in lowered and (passages := list(_private_passages(lowered))):
        return _replace(text, passages, PRIVATE)
    spans = list(_vendor_tokens(text))
    for haystack, finders in ((lowered, _FINDERS), (text, _CHINESE_FINDERS)):
        for cue in filter(haystack.__contains__, finders):
            spans.extend(_found_at_cues(text, haystack, cue, finders[cue]))
    return _replace(text, [span for span in spans if not _touches_marker(text, span)], REDACTED)


def _found_at_cues(text: str, haystack: str, cue: str, find: _Finder) -> Iterator[_Span]:
    next_cue = _compiled(cue + _CUE_CONDITIONS.get(cue, "")).search
    index = 0
    while found := next_cue(haystack, index):
        index = found.end()
        if span := find(text, found.start()):
            yield span
            index = max(index, span[1])


def _touches_marker(text: str, span: _Span) -> bool:
    """Whether replacing `span` would only rewrite, or cut into, what is already redacted."""
    return any(
        text.find(marker, max(0, edge - len(marker) + 1), edge + len(marker) - 1) >= 0
        or text[span[0] : span[1]] == marker
        for marker in (REDACTED, PRIVATE)
        for edge in span
    )


def _replace(text: str, spans: list[_Span], marker: str) -> str:
    if not spans:
        return text
    pieces: list[str] = []
    done = 0
    for start, stop in sorted(spans):
        if start > done or not pieces:
            pieces += (text[done:start], marker)
        done = max(done, stop)
    return "".join([*pieces, text[done:]])


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use, as most texts need none. ASCII makes `\\b` work beside Chinese."""
    return re.compile(pattern, re.ASCII)


def _one_byte_each(text: str) -> bytes:
    return text.encode("ascii", "replace")


def _classes(members: str, joiners: str = "") -> bytes:
    """A table for `bytes.translate`, after which `find` spots long runs far faster than `re`."""
    table = bytearray(b" " * 256)
    for characters, symbol in ((members, "x"), (joiners, ".")):
        for byte in characters.encode():
            table[byte] = ord(symbol)
    return bytes(table)


def _long_runs(text: str, classes: bytes, length: int) -> Iterator[_Span]:
    shapes = _one_byte_each(text).translate(classes) + b" "
    run, stop = b"x" * length, 0
    while (start := shapes.find(run, stop)) >= 0:
        stop = shapes.find(b" ", start + length)
        yield start, stop


def _private_passages(lowered: str) -> Iterator[_Span]:
    depth = start = 0
    for tag in _compiled(r"<(/?)private(?:\s[^<>]{0,200})?>").finditer(lowered):
        if not tag[1]:
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, tag.end()
    if depth:
        yield start, len(lowered)


# Binary data

_BASE64_CLASSES = _classes(ascii_letters + digits + "+/_-")
_BASE64_LINE_CHARS = 60  # encoders wrap at 60, 64 or 76
_BASE64_MIN_CHARS = 200  # well above a SHA-512 digest
_LINE_BREAK = r"(?:\r?\n|(?:\\{1,2}r)?\\{1,2}n)[ \t]{0,16}"
_BASE64_BLOCK = (
    rf"(?:[\w+/-]++|\\/)++(?:{_LINE_BREAK}[\w+/-]{{{_BASE64_LINE_CHARS},}}+)*+"
    rf"(?P<last_line>{_LINE_BREAK}[\w+/-]++(?=[=\r\n\\\"']|$))?={{0,2}}"
)


def _data_urls(text: str) -> Iterator[_Span]:
    if "data:" in text:
        pattern = (
            r"data:(?<!\wdata:)(?:[\w.+-]{1,40}/[\w.+-]{1,100}|(?=;))(?:;[\w=.-]{1,40}){0,4}?"
            r"(?:;base64,(?:[\w+/=%-]++|\\/)++|,[^\s\"')<>]{40,}+)"
        )
        yield from (match.span() for match in _compiled(pattern).finditer(text))


def _base64_blocks(text: str) -> Iterator[_Span]:
    stop = 0
    for start, _ in _long_runs(text, _BASE64_CLASSES, _BASE64_LINE_CHARS):
        if start < stop or not (block := _compiled(_BASE64_BLOCK).match(text, start)):
            continue
        start += text.startswith("\\n", start - 1)
        stop = block.end()
        last_line = (block["last_line"] or "").strip()
        if last_line and not block[0].endswith("=") and _is_wordy(last_line):
            stop = block.start("last_line")
        if stop - start >= _BASE64_MIN_CHARS and _is_base64(text[start:stop]):
            yield start, stop


def _is_base64(block: str) -> bool:
    """Not a ruler, a column of hashes or a listing of long paths."""
    sample = block[:1000]
    capitals = sum(map(str.isupper, sample))
    if capitals * 5 < len(sample):
        return capitals > 0 and len(block) > 1000 and "\n" not in sample
    return not _is_wordy(sample[:_BASE64_LINE_CHARS])


# Credentials known by their shape

_TOKEN_CLASSES = _classes(ascii_letters + digits + "_-", joiners=".+/=~")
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


def _vendor_tokens(text: str) -> Iterator[_Span]:
    for start, stop in _long_runs(text, _TOKEN_CLASSES, _TOKEN_MIN_CHARS):
        index = max(0, start - _DOTTED_PREFIX_CHARS)
        while prefix := _vendor_pattern().search(text, index, stop):
            index = prefix.end()
            if _starts_word(text, prefix.start()) and (rest := _token_rest(text, prefix)):
                index = rest.end()
                if _is_vendor_token(prefix[0], rest[0]):
                    yield prefix.start(), index


def _starts_word(text: str, index: int) -> bool:
    return _compiled(r"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%..)").match(text, index) is not None


def _token_rest(text: str, prefix: re.Match[str]) -> re.Match[str] | None:
    shape = next(shape for known, shape in _VENDOR_SHAPES.items() if prefix[0] in known.split())
    return _compiled(shape).match(text, prefix.end())


def _is_vendor_token(prefix: str, rest: str) -> bool:
    if prefix == "eyJ":
        return "." in rest
    is_common = prefix in _COMMON_PREFIXES.split() or prefix == "pypi-"
    return not (is_common and (_is_wordy(rest) or _is_many_short_words(rest)))


def _is_many_short_words(value: str) -> bool:
    return value.islower() and _compiled(r"[a-z0-9]{12}").search(value) is None


def _secret_in(pattern: str, text: str, index: int, reach: int = 0) -> _Span | None:
    """The group `secret` of `pattern`, which starts at the cue or up to `reach` before it."""
    if reach:
        match = _compiled(pattern).search(text, max(0, index - reach), index + _JUDGED_CHARS)
    else:
        match = _compiled(pattern).match(text, index)
    return match.span("secret") if match and not _is_stand_in(match["secret"]) else None


_PEM_KEY = (
    r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?=[\s\S]{0,200}?[A-Za-z0-9+/]{16})"
    r"(?:(?:(?!-----)[\s\S]){0,20000}+-----END [A-Z0-9 ]{0,40}-----"
    # With no end, the key goes on for as long as its lines do.
    r"|(?:(?:\s|\\+[nr])*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+"
    r"|(?:[A-Za-z0-9+/=]|\\/){16,}+|[A-Za-z0-9+/=]++(?=[\r\n\\\"]|$)))++))"
)
_WEBHOOK = (
    r"hooks?(?:\.slack\.com/(?:services|workflows|triggers)/|/(?=\d{15})|/(?<=bot/v2/hook/)|b2/)"
    r"(?P<secret>[\w/@-]{20,})"
)
_TELEGRAM_TOKEN = r"(?<!\d)(?P<secret>\d{6,12}:[\w-]{34,})"
_AUTHORIZATION = (
    r"(?i)authorization[\\\"'\]]{0,4} ?[:=：,] ?[\\\"']{0,4}"
    r"(?:(?:basic|bearer|token|bot|apikey|negotiate|ntlm) +(?!(?:token|auth)\w{0,12}\b)"
    r"|(?=[\w~+/=-]{0,40}\d)(?![\w.]{1,60}\())(?P<secret>[!#-&*+\--;=?-Z^_a-z|~]{8,})(?<![.:;])"
)
_COOKIE = (
    r"(?i)cookie[\\\"']{0,4}[:：] ?[\\\"']{0,4}"
    r"(?P<secret>[\w.-]{1,80}=[!#-&(-:<-\[\]-~]++(?:; ?[\w.-]{1,80}=[!#-&(-:<-\[\]-~]*+)*+)"
)
_PIN = (
    r"(?i)(?<![a-z])pin(?: ?code| number|码)?(?: is | ?[:=：是为] ?)[\"'`]?(?P<secret>\d{4,12})\b"
)


def _find_url_password(text: str, at: int) -> _Span | None:
    """The cue is an @. A password can hold more of them, so the host follows the last."""
    scheme_end = text.rfind("://", max(0, at - 300), at)
    pattern = (
        r"://[^\s:/?#\"'<>\[]{0,100}:(?!\d{1,5}(?:[/?#,\"']|\\))"
        r"(?P<secret>(?:(?!://|[\"'],)[!-~]){1,256})@(?=[\w\[$<{/])"
    )
    if scheme_end < 0 or not (match := _compiled(pattern).match(text, scheme_end)):
        return None
    secret = match["secret"]
    is_example = _is_stand_in(secret) or secret in ("password", "pass")
    return None if is_example else match.span("secret")


def _find_option(pattern: str, text: str, index: int) -> _Span | None:
    """The value of a short option, which says nothing without its command's name."""
    match = _compiled(pattern).match(text, index)
    if not match or not (value := _read_value(text, match.end(), opened=match["quote"])):
        return None
    return None if _is_stand_in(text[value[0] : value[1]]) else value


def _option(command: str, flag: str) -> _Finder:
    arguments = r"(?:[^\n|;&]|(?<=\\)\n){0,300}?"
    return partial(_find_option, rf"{command}(?= ){arguments} {flag}")


# Credentials known by their name


class _Name(Enum):
    PASSWORD = auto()
    """People choose these, so a plain word can be one."""
    TOKEN = auto()
    VAGUE = auto()
    """Such as `key`: only a long random value is a credential."""


_MIN_CHARS = {_Name.PASSWORD: 4, _Name.TOKEN: 8, _Name.VAGUE: 16}
_JUDGED_CHARS = 256

# Matched against the words of a name, joined by spaces. The first that fits wins.
_NAMES = (
    (
        r"\b(?:primary|foreign|public|pub|cache|sort|partition|object|idempotency|host) key"
        r"|(?:pass[a-z]*|pwd|secret|token|key|auth|credentials?) (?:[a-z]+ )?(?:file|path|dir|url"
        r"|uri|name|id|type|count|len|length|size|limit|field|label|env|var|prefix|header|policy"
        r"|method|mode|hint|prompt|error|message|regex|pattern|ttl|timeout|at|version|ref|arn)s?$",
        None,
    ),
    (r"pass(?:word|wd|phrase|code)|pwd\b|\bpsk\b|\b(?:db|require|store|key)pass\b", _Name.PASSWORD),
    (
        r"\b(?:db|mysql|pg|redis|smtp|mail|ftp|ssh|admin|root|user|default) (?:pass|pw)\b",
        _Name.PASSWORD,
    ),
    (r"secret\b|secretkey|token\b|\bbearer$|credentials?$|\b(?:pass|pw)$", _Name.TOKEN),
    (
        r"(?:api|app|access|private|auth|master|account|signing|encryption|license) ?key",
        _Name.TOKEN,
    ),
    (r"\b(?:key|auth|sig|signature|sessionid|secrets)(?: \d+| data| base)?$", _Name.VAGUE),
)

_QUOTE = r"\\{0,3}[\"'`“‘「]"
_NAME_CLOSE = r"(?:\\{0,3}[\"'`]\]?|\*\*)?+"
_CHINESE_VERB = (
    r"(?:[^\x00-/:-@。，；！？]| ){0,12}?(?:[是为]|[改换设]成|[改换]到)了?(?:这个|如下)?[ :：]{0,3}"
)
_LINK = (
    # password: X, "password" => X, password: str = X, <password>X, name="password" value=X
    r"(?P<assigned>(?:: ?[\w\[\]|& ]{1,24} =(?= ?[\"'])|[ \t]{0,24}(?::=|=>|[:：＝=])(?!:))"
    r"(?!=[\s\"'=]|=[a-z_.]+(?![!-(*-9<-~]))"
    r"(?:\*\*)?|>(?:<!\[CDATA\[)?(?=[^<\n]{1,256}(?:\]\]>)?</)"
    r"|,?\s{1,40}\"?value\"?[:=]|</\w{1,8}>\s{0,40}<(?:value|string)>)"
    # the password for staging is now X, 密码改成 X
    r"|(?P<stated>(?: (?:for|of|on|to|in|at|I|we|you)(?: [^\s,;:]{1,40}){1,5}?)?"
    r"(?:(?: (?:is|was|are|to|as|becomes|(?:will|should|must) be)|['’]s)"
    r"(?: (?:now|still|just|currently|actually|(?:set|changed|reset) to))?(?::|(?=\s))"
    r"| (?:has been )?(?:changed|set|reset) to|:(?=\s))"
    rf"|{_CHINESE_VERB}|(?: ?[（(][^\n()（）]{{1,20}}[)）]|如下) ?[:：])"
    # --password X, setPassword("X"), | password | X |
    r"|(?:\(|(?<=[\"']),)(?= ?[\"'])|[ \t]{1,24}(?:[|-] )?|(?<![ -~])|(?=\n```)"
)
_GAP = (
    r"[ \t]{0,24}(?P<next_line>(?:[|>]-?)?(?:\r?\n[ \t]{0,24}){1,3})?(?:```(?:\w{0,10}\n)?|\*\*)?"
)
_AFTER_NAME = rf"{_NAME_CLOSE}(?:{_LINK}){_GAP}(?=[!-~“‘「])"
_ENGLISH_NAME = rf"[\w-]{{0,40}}+{_AFTER_NAME}"
_CHINESE_NAME = rf"..码?+{_AFTER_NAME}"
# Symbols belong to a bare value, up to a quote, an escape or a tag that closes what holds it.
_BARE_VALUE = (
    r"(?:[\w!#-%(-+\--/:=-@^À-ԯ]++|(?!\\{0,3}[\"'`](?:[,:;.})\]>]*+(?:[^!-~]|$)|[,:}\]][\"'{}\[\]])"
    r"|\\[nr]\W|</|\]\]>|[&;,][A-Za-z][\w.-]{1,30}=)[!-~])*+"
)
_NEXT_FIELD = r"([&;,])([A-Za-z][\w.-]{1,30})="
_CHANGED = r"(?i)\b(?:(?:re)?set|changed?|updated?)\b"
_CLOSING_QUOTES = {"“": "”", "‘": "’", "「": "」"}

_STAND_IN = (
    r"\$\{?(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)\}?$|\$\{\{|\$[({][\w.]+(?:[ :)}]|$)|\$env:|%\w+%$"
    r"|\{\{[ .\w]|#?\{[a-z_][\w.()\[\]]*(?:![rs])?\}?$|\{\d?\}$|%(?:\(\w+\))?[sr]$"
    r"|</?[\w |-]+>?$|<\W?[\w |-]+\W?>$|\[[A-Za-z]+\]?$"
    r"|[\W_xX]{0,3}$|[*.xX•-]+$|(?i:your[ _-])|[\w-]*(?:\.\.\.|…|\*\*\*|xxxx)$"
)
_ORDINARY_WORDS = frozenset(
    """
    true false none null nil undefined yes off str string bytes int bool text any object optional
    varchar char self this that these here there below above the not and now new old same empty
    blank wrong right correct incorrect valid invalid weak strong long short fine good bad okay safe
    unsafe secure insecure unknown hidden unset set reset sent kept gone lost stolen forgotten
    written shown given known mandatory necessary default random unique plain plaintext cleartext
    private public simple easy hard ready done what where which mine yours value input await lambda
    function const var data args kwargs name user hash bcrypt scrypt argon2 argon2id pbkdf2 md5 sha1
    sha256 sha512 aes128 aes256 base64 utf8 utf-8 oauth2 ed25519 rsa2048 rsa4096
    """.split()
)
_WORD_ENDING = r"[a-z-]{2,16}(?:ed|ing|[ai]ble|ly|ive|[ae]nt|ions?|ity|ory|al|ous|less|ness)"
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


def _find_named(text: str, index: int) -> _Span | None:
    link = _compiled(_ENGLISH_NAME).match(text, index)
    # Most cues are in prose, followed by a space and a short word.
    if not link or (not link.lastgroup and _compiled(r"[A-Za-z]{1,5}\s").match(text, link.end())):
        return None
    name = _name_around(text, index)
    kind = _kind_of(name)
    if link[0].rstrip().endswith(",") and not name.isupper():
        return None  # a list of strings, unlike define("DB_PASSWORD", "X")
    return _value_after(text, link, kind, name) if kind else None


def _find_named_in_chinese(kind: _Name, text: str, index: int) -> _Span | None:
    link = _compiled(_CHINESE_NAME).match(text, index)
    return _value_after(text, link, kind, "") if link else None


def _name_around(text: str, index: int) -> str:
    """The identifier at `index`, with the word before it if it is the "key" of "API key"."""
    before = text[max(0, index - 40) : index][::-1]
    has_two_words = text[index : index + 3].lower() == "key"
    head = _compiled(r" ?[\w-]*" if has_two_words else r"[\w-]*").findall(before)[0][::-1]
    tail = _compiled(r"[\w-]*").findall(text, index, index + 40)[0]
    return f"{head}{tail}"


def _words(value: str) -> list[str]:
    return _compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+").findall(value)


@lru_cache(maxsize=1024)
def _kind_of(name: str) -> _Name | None:
    words = " ".join(_words(name)).lower()
    return next((kind for pattern, kind in _NAMES if _compiled(pattern).search(words)), None)


def _value_after(text: str, link: re.Match[str], kind: _Name, name: str) -> _Span | None:
    start = link.end()
    if link["next_line"] and not _compiled(r"\S{1,4096}(?<!:)(?:[ \r]*(?:\n|$))").match(
        text, start
    ):
        return None
    if not (span := _read_value(text, start, limit=_JUDGED_CHARS)):
        return None
    value, quoted = text[span[0] : span[1]], span[0] > start
    if _is_stand_in(value) or value.lower() in _ORDINARY_WORDS:
        return None
    is_setting = name.isupper() and "=" in link[0] and link[0][-1] != " "
    if is_setting and kind is not _Name.VAGUE:
        kind = _Name.PASSWORD
    is_option = name.startswith("--") and not link.lastgroup
    if _is_opaque(value, kind, quoted=quoted, linked=bool(link["assigned"] or link["stated"])):
        return _read_value(text, start)
    if kind is not _Name.PASSWORD or len(value) < _MIN_CHARS[kind] or _is_reference(value, quoted):
        return None
    if quoted:
        is_chosen = bool(link["assigned"] or link["stated"] or is_option or name == "PASSWORD")
        is_chosen = is_chosen and not _is_label(value)
    elif is_setting or (is_option and not value.startswith("-")):
        is_chosen = not value.isupper() and (is_setting or _ends_argument(text, span[1]))
    else:
        is_chosen = _is_plain_password(text, span, link)
    return _read_value(text, start) if is_chosen else None


def _read_value(text: str, start: int, *, opened: str = "", limit: int = 0) -> _Span | None:
    """The inside of the quotes at `start`, or else the run up to a space or the next field."""
    end = start + limit if limit else len(text)
    if not opened and (
        opening := _compiled(rf"(?:[bru](?=[\"']))?(\"\"\"|{_QUOTE})").match(text, start)
    ):
        opened, start = opening[1], opening.end()
    if opened:
        closing = re.escape(_CLOSING_QUOTES.get(opened, opened))
        if inside := _compiled(rf"(?:(?!{closing})(?:\\.|.)){{0,4096}}+(?={closing})").match(
            text, start
        ):
            return inside.span() if inside[0] else None
    stop = start
    while run := _compiled(_BARE_VALUE).match(text, stop, end):
        stop = run.end()
        field = _compiled(_NEXT_FIELD).match(text, stop, end)
        if not field or (stop - start >= 4 and _is_field_name(field, start)):
            break
        stop = field.end()
    value = text[start:stop].removesuffix("**").rstrip(".,;:)]}\\")
    return (start, start + len(value)) if value else None


def _is_field_name(field: re.Match[str], start: int) -> bool:
    """Whether `&page=` or `;Database=` starts the next field, and is not part of a password."""
    in_query = _compiled(r"[?&][\w.-]+=$").search(field.string, max(0, start - 60), start)
    if field[1] == "&" and in_query:
        return field[2].islower() or _is_wordy(field[2])
    return field[2].replace("_", "").isalpha() and len(field[2]) >= 3 and _is_wordy(field[2])


def _is_stand_in(value: str) -> bool:
    """A variable, a template field, a mask or a placeholder."""
    return _compiled(_STAND_IN).match(value[:_JUDGED_CHARS]) is not None


def _is_wordy(value: str) -> bool:
    """Whether `value` is made of words, as names and paths are and random characters are not."""
    oddities = letters = 0
    for word in _words(value[:_JUDGED_CHARS]):
        word = word.lower()
        letters += len(word)
        if word.isdigit():
            oddities += 1 + len(word) // 3
        elif len(word) <= 2:
            oddities += word not in _SHORT_WORDS
        elif len(word) >= 15 and not _compiled(_WORD_ENDING).fullmatch(word):
            oddities += len(word)
        else:
            oddities += sum(a + b not in _COMMON_PAIRS for a, b in pairwise(word))
    return oddities < 2 + letters // 10


def _is_opaque(value: str, kind: _Name, *, quoted: bool, linked: bool) -> bool:
    """Whether `value` cannot be read as words, code or a quantity."""
    if len(value) < max(_MIN_CHARS[kind], 0 if linked else 6) or " " in value:
        return False
    if _compiled(_NOT_A_VALUE).fullmatch(value) or (not quoted and _is_code(value)):
        return False
    if kind is _Name.VAGUE:
        return not _is_wordy(value) and _compiled(_KEY_ALPHABET).fullmatch(value) is not None
    if _is_reference(value, quoted):
        return False
    has_symbol = _compiled(r"[A-Za-z][!@#$%^&*+?~]+\w|\w[@#$%^&]").search(value)
    has_digit = _compiled(r"\d\d|\d$|[A-Za-z]\d[A-Za-z]").search(value)
    if has_symbol or (has_digit and (linked or kind is _Name.PASSWORD)):
        return True
    return len(value) >= 8 and not _is_wordy(value)


_NOT_A_VALUE = (
    r"\d{4}-\d\d-\d\d\S*|v?\d+(?:\.\d+)+|\d{1,4}(?:-\d+|-?[a-z]{1,10})|\w+://\S*|--?[a-z-]+(?:=.*)?"
    r"|[\w.-]+@[\w-]+\.[a-z.]+|[\w./-]+\.(?:py|js|ts|md|txt|json|ya?ml|toml|pem|key|env|html)(?::\d+)?"
)
# A UUID or a commit hash under a vague name is an id.
_KEY_ALPHABET = r"(?![0-9a-f]{8}-[0-9a-f]{4}-|[0-9a-f]{40}$)(?!.*\.[a-z_]+$)[\w+/=%.-]+"


def _is_code(value: str) -> bool:
    """A call, a subscript or an attribute, as in `token = get_token()`."""
    if _compiled(
        r"(?:self|this|cls|os|process)\.[A-Za-z_]|[a-z_][a-z0-9_]+\.[a-z0-9_.]{3,}\("
    ).match(value):
        return True
    match = _compiled(
        r"[(\[{*&!]{0,2}([A-Za-z_][\w.]*)(?:[(\[<]|::|->|\?\.)([^#$@^~`]*)"
    ).fullmatch(value)
    return bool(match and _is_wordy(match[1]) and (len(match[1]) > 6 or _is_wordy(match[2])))


def _is_reference(value: str, quoted: bool) -> bool:
    """A path, or the name of a variable that holds the credential."""
    pattern = r"(?:~|\.{0,2}|[A-Z]:)[/\\][\w./\\-]*|[A-Z]+(?:_[A-Z0-9]+)+"
    if not quoted:
        pattern += r"|[A-Za-z_$]\w*(?:[./][A-Za-z_]\w*)+|[a-z]*(?:_[a-z]+\d?)+"
    return _compiled(pattern).fullmatch(value) is not None and _is_wordy(value)


def _is_label(value: str) -> bool:
    """Text about a password, as in `"password": "Enter your password"`."""
    return (
        _compiled(r"(?i)(?:^|[ _.-])pass(?:word|wd|phrase)s?\b|密码|^[ ,)+]").search(value)
        is not None
    )


def _ends_argument(text: str, index: int) -> bool:
    """Whether a command line goes on at `index`, and not a sentence about the option."""
    return not _compiled(r" (?:is|to|for|and|or|if|can|was|that|with|the)\b").match(text, index)


def _is_plain_password(text: str, span: _Span, link: re.Match[str]) -> bool:
    """Whether plain words are the password itself: they stand alone and describe nothing."""
    value = text[span[0] : span[1]]
    if (link["stated"] or "").endswith((" to", " as")) and not _compiled(_CHANGED).search(
        text, max(0, link.start() - 40), link.end()
    ):
        return False  # "a password to authenticate"
    if not (link["assigned"] or link["stated"]) or (link["next_line"] and not value.islower()):
        return False
    if not _compiled(r"[A-Za-zÀ-ԯ][\wÀ-ԯ-]*!*").fullmatch(value):
        return False
    if _compiled(
        rf"(?i){_WORD_ENDING}|\w*(?:pass(?:word|wd|phrase)?|pwd)|\w+(?:str|field)"
    ).fullmatch(value):
        return False
    ending = r"[ \t]*(?:[\r\n#&\"']|$)|;\w|[.。，；](?!\w)"
    if link[0].endswith("=") and text[link.end() - 2] != " ":
        ending += "| "
    elif link["stated"]:
        ending += r"|,| (?:and|but|for|on|if)\b"
    return _compiled(ending).match(text, span[1]) is not None


def _find_named_afterwards(text: str, index: int) -> _Span | None:
    """As in "use X as the password"."""
    start = max(0, index - 32)
    pattern = r"(?: (?:is|as) (?:the|my|our|your)(?: \w+)? | ?(?:作为|当作|就?是)[^ -~，。]{0,6})$"
    if not (link := _compiled(pattern).search(text, start, index)):
        return None
    before = text[max(0, link.start() - _JUDGED_CHARS) : link.start()]
    run = _compiled(r"[!-~]*").findall(before[::-1])[0][::-1]
    value = run.strip("\"'`")
    if _is_stand_in(value) or value.lower() in _ORDINARY_WORDS:
        return None
    if not _is_opaque(value, _Name.TOKEN, quoted=False, linked=False):
        return None
    start = link.start() - len(run) + run.index(value)
    return start, start + len(value)


def _first_of(*finders: _Finder) -> _Finder:
    def find(text: str, index: int) -> _Span | None:
        for finder in finders:
            if span := finder(text, index):
                return span
        return None

    return find


def _in_chinese(kind: _Name, cues: Iterable[str]) -> dict[str, _Finder]:
    return dict.fromkeys(
        cues, _first_of(partial(_find_named_in_chinese, kind), _find_named_afterwards)
    )


_NO_QUOTE = "(?P<quote>)"
_FINDERS: dict[str, _Finder] = {
    **dict.fromkeys(
        "pass pw psk secret token key credential bearer sig sessionid".split(), _find_named
    ),
    "password": _find_named_afterwards,
    "auth": _first_of(partial(_secret_in, _AUTHORIZATION), _find_named),
    "cookie": partial(_secret_in, _COOKIE),
    "pin": partial(_secret_in, _PIN),
    "-----begin": partial(_secret_in, _PEM_KEY),
    "hook": partial(_secret_in, _WEBHOOK),
    ":aa": partial(_secret_in, _TELEGRAM_TOKEN, reach=12),
    "@": _find_url_password,
    "curl": _option(
        "curl", r"(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])(?P<quote>[\"']?)[^\s:]{0,80}:"
    ),
    "mysql": _option(r"mysql\w{0,8}", rf"-p{_NO_QUOTE}"),
    "mariadb": _option("mariadb", rf"-p{_NO_QUOTE}"),
    "mongo": _option(r"mongo(?:sh|dump|restore)", rf"-p {_NO_QUOTE}(?!-)"),
    "sshpass": partial(_find_option, rf"sshpass -p ?{_NO_QUOTE}"),
    "docker login": _option("docker login", rf"-p {_NO_QUOTE}"),
    "redis-cli": _option("redis-cli", rf"-a {_NO_QUOTE}"),
    "identified": partial(_find_option, r"(?i)identified (?:with \w{1,40} )?by (?P<quote>[\"'])"),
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
    "@": r"(?=[\w\[$<{/])",
}
_CHINESE_FINDERS = {
    **_in_chinese(_Name.PASSWORD, "密码 密碼 口令".split()),
    **_in_chinese(_Name.TOKEN, "密钥 秘钥 私钥 金鑰 密鑰 令牌 凭证 凭据 授权码".split()),
}
