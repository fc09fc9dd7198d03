"""Finds credentials by their name, as in `password=X` or "数据库密码是 X"."""

import re
from enum import Enum, auto
from functools import lru_cache

from starkeep.domain.startup import compiled
from starkeep.text.redaction_scanning import Span
from starkeep.text.redaction_values import (
    JUDGED_CHARS,
    WORD_ENDING,
    is_code,
    is_reference,
    is_stand_in,
    is_wordy,
    read_value,
    split_words,
)


class Name(Enum):
    PASSWORD = auto()
    """People choose these, so a plain word can be one."""
    TOKEN = auto()
    VAGUE = auto()
    """Such as `key`: only a long random value is a credential."""


_MIN_CHARS = {Name.PASSWORD: 4, Name.TOKEN: 8, Name.VAGUE: 16}

# Matched against the words of a name, joined by spaces. The first that fits wins.
_NAMES = (
    (
        r"\b(?:primary|foreign|public|pub|cache|sort|partition|object|idempotency|host) key"
        r"|(?:pass[a-z]*|pwd|secret|token|key|auth|credentials?) (?:[a-z]+ )?(?:file|path|dir|url"
        r"|uri|name|id|type|count|len|length|size|limit|field|label|env|var|prefix|header|policy"
        r"|method|mode|hint|prompt|error|message|regex|pattern|ttl|timeout|at|version|ref|arn)s?$",
        None,
    ),
    (r"pass(?:word|wd|phrase|code)|pwd\b|\bpsk\b|\b(?:db|require|store|key)pass\b", Name.PASSWORD),
    (
        r"\b(?:db|mysql|pg|redis|smtp|mail|ftp|ssh|admin|root|user|default) (?:pass|pw)\b",
        Name.PASSWORD,
    ),
    (r"secret\b|secretkey|token\b|\bbearer$|credentials?$|\b(?:pass|pw)$", Name.TOKEN),
    (
        r"(?:api|app|access|private|auth|master|account|signing|encryption|license) ?key",
        Name.TOKEN,
    ),
    (r"\b(?:key|auth|sig|signature|sessionid|secrets)(?: \d+| data| base)?$", Name.VAGUE),
)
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
_CHANGED = r"(?i)\b(?:(?:re)?set|changed?|updated?)\b"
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


def find_named(text: str, index: int) -> Span | None:
    link = compiled(_ENGLISH_NAME).match(text, index)
    # Most cues are in prose, followed by a space and a short word.
    if not link or (not link.lastgroup and compiled(r"[A-Za-z]{1,5}\s").match(text, link.end())):
        return None
    name = _name_around(text, index)
    kind = _kind_of(name)
    if link[0].rstrip().endswith(",") and not name.isupper():
        return None  # a list of strings, unlike define("DB_PASSWORD", "X")
    return _value_after(text, link, kind, name) if kind else None


def find_named_in_chinese(kind: Name, text: str, index: int) -> Span | None:
    link = compiled(_CHINESE_NAME).match(text, index)
    return _value_after(text, link, kind, "") if link else None


def _name_around(text: str, index: int) -> str:
    """The identifier at `index`, with the word before it if it is the "key" of "API key"."""
    before = text[max(0, index - 40) : index][::-1]
    has_two_words = text[index : index + 3].lower() == "key"
    head = compiled(r" ?[\w-]*" if has_two_words else r"[\w-]*").findall(before)[0][::-1]
    tail = compiled(r"[\w-]*").findall(text, index, index + 40)[0]
    return f"{head}{tail}"


@lru_cache(maxsize=1024)
def _kind_of(name: str) -> Name | None:
    words = " ".join(split_words(name)).lower()
    return next((kind for pattern, kind in _NAMES if compiled(pattern).search(words)), None)


def _value_after(text: str, link: re.Match[str], kind: Name, name: str) -> Span | None:
    start = link.end()
    if link["next_line"] and not compiled(r"\S{1,4096}(?<!:)(?:[ \r]*(?:\n|$))").match(text, start):
        return None
    if not (span := read_value(text, start, limit=JUDGED_CHARS)):
        return None
    value, quoted = text[span[0] : span[1]], span[0] > start
    if is_stand_in(value) or value.lower() in _ORDINARY_WORDS:
        return None
    is_setting = name.isupper() and "=" in link[0] and link[0][-1] != " "
    if is_setting and kind is not Name.VAGUE:
        kind = Name.PASSWORD
    is_option = name.startswith("--") and not link.lastgroup
    if _is_opaque(value, kind, quoted=quoted, linked=bool(link["assigned"] or link["stated"])):
        return read_value(text, start)
    if kind is not Name.PASSWORD or len(value) < _MIN_CHARS[kind] or is_reference(value, quoted):
        return None
    if quoted:
        is_chosen = bool(link["assigned"] or link["stated"] or is_option or name == "PASSWORD")
        is_chosen = is_chosen and not _is_label(value)
    elif is_setting or (is_option and not value.startswith("-")):
        is_chosen = not value.isupper() and (is_setting or _ends_argument(text, span[1]))
    else:
        is_chosen = _is_plain_password(text, span, link)
    return read_value(text, start) if is_chosen else None


def _is_opaque(value: str, kind: Name, *, quoted: bool, linked: bool) -> bool:
    """Whether `value` cannot be read as words, code or a quantity."""
    if len(value) < max(_MIN_CHARS[kind], 0 if linked else 6) or " " in value:
        return False
    if compiled(_NOT_A_VALUE).fullmatch(value) or (not quoted and is_code(value)):
        return False
    if kind is Name.VAGUE:
        return not is_wordy(value) and compiled(_KEY_ALPHABET).fullmatch(value) is not None
    if is_reference(value, quoted):
        return False
    has_symbol = compiled(r"[A-Za-z][!@#$%^&*+?~]+\w|\w[@#$%^&]").search(value)
    has_digit = compiled(r"\d\d|\d$|[A-Za-z]\d[A-Za-z]").search(value)
    if has_symbol or (has_digit and (linked or kind is Name.PASSWORD)):
        return True
    return len(value) >= 8 and not is_wordy(value)


_NOT_A_VALUE = (
    r"\d{4}-\d\d-\d\d\S*|v?\d+(?:\.\d+)+|\d{1,4}(?:-\d+|-?[a-z]{1,10})|\w+://\S*|--?[a-z-]+(?:=.*)?"
    r"|[\w.-]+@[\w-]+\.[a-z.]+|[\w./-]+\.(?:py|js|ts|md|txt|json|ya?ml|toml|pem|key|env|html)(?::\d+)?"
)
# A UUID or a commit hash under a vague name is an id.
_KEY_ALPHABET = r"(?![0-9a-f]{8}-[0-9a-f]{4}-|[0-9a-f]{40}$)(?!.*\.[a-z_]+$)[\w+/=%.-]+"


def _is_label(value: str) -> bool:
    """Text about a password, as in `"password": "Enter your password"`."""
    return (
        compiled(r"(?i)(?:^|[ _.-])pass(?:word|wd|phrase)s?\b|密码|^[ ,)+]").search(value)
        is not None
    )


def _ends_argument(text: str, index: int) -> bool:
    """Whether a command line goes on at `index`, and not a sentence about the option."""
    return not compiled(r" (?:is|to|for|and|or|if|can|was|that|with|the)\b").match(text, index)


def _is_plain_password(text: str, span: Span, link: re.Match[str]) -> bool:
    """Whether plain words are the password itself: they stand alone and describe nothing."""
    value = text[span[0] : span[1]]
    if (link["stated"] or "").endswith((" to", " as")) and not compiled(_CHANGED).search(
        text, max(0, link.start() - 40), link.end()
    ):
        return False  # "a password to authenticate"
    if not (link["assigned"] or link["stated"]) or (link["next_line"] and not value.islower()):
        return False
    if not compiled(r"[A-Za-zÀ-ԯ][\wÀ-ԯ-]*!*").fullmatch(value):
        return False
    if compiled(
        rf"(?i){WORD_ENDING}|\w*(?:pass(?:word|wd|phrase)?|pwd)|\w+(?:str|field)"
    ).fullmatch(value):
        return False
    ending = r"[ \t]*(?:[\r\n#&\"']|$)|;\w|[.。，；](?!\w)"
    if link[0].endswith("=") and text[link.end() - 2] != " ":
        ending += "| "
    elif link["stated"]:
        ending += r"|,| (?:and|but|for|on|if)\b"
    return compiled(ending).match(text, span[1]) is not None


def find_named_afterwards(text: str, index: int) -> Span | None:
    """As in "use X as the password"."""
    start = max(0, index - 32)
    pattern = r"(?: (?:is|as) (?:the|my|our|your)(?: \w+)? | ?(?:作为|当作|就?是)[^ -~，。]{0,6})$"
    if not (link := compiled(pattern).search(text, start, index)):
        return None
    before = text[max(0, link.start() - JUDGED_CHARS) : link.start()]
    run = compiled(r"[!-~]*").findall(before[::-1])[0][::-1]
    value = run.strip("\"'`")
    if is_stand_in(value) or value.lower() in _ORDINARY_WORDS:
        return None
    if not _is_opaque(value, Name.TOKEN, quoted=False, linked=False):
        return None
    start = link.start() - len(run) + run.index(value)
    return start, start + len(value)


_LOGIN = (
    r"(?i:(?:log[io]ns?|cred(?:ential)?s|account|user(?:name)?(?: ?/ ?| and )pass(?:word)?)"
    r"(?: (?:details|info))?(?: (?:for|of|on|to)(?: [^\s,;:]{1,40}){1,4}?)?"
    r"(?: (?:is|are|was|as|with)(?: now)?:? | ?[:=] ?)"
    r"|(?:账号|帐号|帳號|账户|账密|登录|登入|用户名)"
    r"(?:[^\x00-\x2e\x30-\x7f。，]{0,6}?[是为：:] ?| ))"
    # Without spaces, a slash is more often a path's.
    r"[`\"']?[\w.@+-]{1,64}[`\"']?(?: [/|] | ?／ ?|(?P<tight>[/:]))"
)
_CLOUD_REGION = r"[a-z]{2}(?:-[a-z]+)+-?\d"


def find_login(text: str, index: int) -> Span | None:
    """The second of a pair, as in "the login is admin / X"."""
    link = compiled(_LOGIN).match(text, index)
    span = link and read_value(text, link.end(), limit=JUDGED_CHARS)
    if not link or not span:
        return None
    value = text[span[0] : span[1]]
    if is_stand_in(value) or (link["tight"] and ("/" in value or is_wordy(value))):
        return None
    if compiled(_CLOUD_REGION).fullmatch(value):
        return None
    is_secret = _is_opaque(value, Name.PASSWORD, quoted=span[0] > link.end(), linked=False)
    return read_value(text, link.end()) if is_secret else None
