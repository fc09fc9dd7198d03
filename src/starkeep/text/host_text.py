"""Removes what hosts and memory plugins add to a message."""

import re

from starkeep.text.cues import Pattern

_NAME = (
    r"starkeep(?:-[\w-]{1,40})?|system[-_](?:reminder|notification|notice|message)"
    r"|task[-_]notification|environment_(?:context|details)|(?:permissions|user)[ _]instructions"
    r"|(?:local-)?command-[a-z-]{1,20}|bash-(?:input|stdout|stderr)|ide_[a-z_]{1,20}"
    r"|user-prompt-submit-hook|turn_aborted|user_shell_command|subagent_notification"
    r"|(?:skills|apps|plugins)_instructions|collaboration_mode"
    r"|(?:[a-z]{1,20}[-_]){0,3}(?:sandbox|policy|[a-z]{0,8}memor(?:y|ies)|recall(?:ed)?|mem0?)"
    r"(?:[-_][a-z]{1,20}){0,3}|INSTRUCTIONS"
)
_TOKEN = Pattern(
    r"(?m)^[ ]{0,3}(?P<fence>`{3,20}(?![^`\n]*`)|~{3,20})|`[^`\n]{1,300}`"
    rf"|</(?P<closes>{_NAME})>|(?P<heading>^# AGENTS\.md instructions[^\n]{{0,500}}\s{{1,8}})?"
    rf"<(?P<opens>{_NAME})(?:\s[^<>]{{0,500}})?>"
    r"|(?P<notice>\[memory-receipt:[\w-]{1,64}\]|\[Request interrupted[^\]\n]{0,80}\])"
)
_LINE_END = Pattern(r"[ \t\r]{0,80}(?:\n|\Z|(?=<))")
# These are also elements of ordinary XML, where they hold one value.
_PLAIN_NAMES = frozenset({"memory", "mem", "recall", "sandbox", "policy"})


def strip_host_text(text: str) -> str:
    """The message without injected blocks and host wrappers; the same object if it has none.

    A tag that is mentioned within a sentence, or shown as code, stays.
    """
    if "<" not in text and "[memory-receipt" not in text and "[Request interrupted" not in text:
        return text
    tokens = list(_TOKEN.finditer(text))
    kept: list[str] = []
    position = 0
    fence = ""
    for token, closer in zip(tokens, _closers(text, tokens), strict=True):
        if token.start() < position:
            continue
        if mark := token["fence"]:
            fence = "" if fence and mark.startswith(fence) else fence or mark
        elif not fence and (stop := _block_end(text, token, closer, position)):
            between = text[position : token.start()]
            kept.append(between if between.strip() else "")
            position = _LINE_END.skip(text, stop) if _opens_line(text, token, position) else stop
    if not kept:
        return text
    rest = "".join([*kept, text[position:]]).rstrip().lstrip("\r\n")
    # Indentation marks code, which must not come to read as the person's own words.
    return rest if rest.startswith(("    ", "\t")) else rest.lstrip()


def _closers(text: str, tokens: list[re.Match[str]]) -> list[int]:
    """For each token, where the block that it opens ends, or 0."""
    ends: list[int] = []
    next_close: dict[str, int] = {}
    reopened: set[str] = set()
    for token in reversed(tokens):
        end = 0
        if name := token["closes"]:
            next_close[name] = token.end()
            reopened.discard(name)
        elif name := token["opens"]:
            # A mention must not pair up with the end of a real block further down.
            if name not in reopened or _LINE_END.match(text, token.end()):
                end = next_close.get(name, 0)
            reopened.add(name)
        ends.append(end)
    return ends[::-1]


def _opens_line(text: str, token: re.Match[str], last_cut: int) -> bool:
    start = token.start()
    follows_cut = start - last_cut <= 80 and not text[last_cut:start].strip()
    return follows_cut or text[start - 1] == "\n"


def _block_end(text: str, token: re.Match[str], closer: int, last_cut: int) -> int:
    """Where the host's text that starts at this token ends, or 0 if it is none."""
    opens_line = _opens_line(text, token, last_cut)
    ends_line = bool(_LINE_END.match(text, token.end()))
    if token["notice"]:
        return token.end() if opens_line else 0
    name = token["opens"]
    if not name or (name == "INSTRUCTIONS" and not token["heading"]):
        return 0
    if name in _PLAIN_NAMES and not (opens_line and ends_line):
        return 0
    if not closer:
        # Hosts cut long hook output, and our closing tag with it.
        return len(text) if name.startswith("starkeep-") and opens_line and ends_line else 0
    if opens_line:
        return closer
    is_indented_code = text.endswith(("    ", "\t"), 0, token.start())
    return closer if not is_indented_code and (ends_line or _LINE_END.match(text, closer)) else 0
