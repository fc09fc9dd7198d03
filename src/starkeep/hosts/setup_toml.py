"""Changing tables two levels deep, such as `[mcp_servers.name]`, and nothing around them."""

from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import InlineTable


def parse(text: str) -> dict[str, Any]:
    return tomlkit.parse(text).unwrap()


def rewritten(text: str, data: dict[str, Any]) -> str:
    """Raises ValueError rather than return text that does not say exactly `data`."""
    document: Any = tomlkit.parse(text)
    old, appended = parse(text), ""
    for outer in (key for key in old | data if old.get(key) != data.get(key)):
        had, wanted = old.get(outer, {}), data.get(outer, {})
        for name in had | wanted:
            if name not in wanted:
                del document[outer][name]
            elif name in had:
                changed = {
                    k: value for k, value in wanted[name].items() if had[name].get(k) != value
                }
                document[outer][name].update(changed)
            elif isinstance(document.get(outer), InlineTable):
                document[outer][name] = wanted[name]
            else:
                # Put among dotted keys by tomlkit, its header would take in the keys below it.
                appended += tomlkit.dumps({outer: {name: wanted[name]}})
        if outer not in data:
            document.pop(outer, None)
    kept = _with_comments_of(text, tomlkit.dumps(document))
    result = "\n\n".join(filter(None, (kept.rstrip(), appended)))
    if parse(result) != data:
        raise ValueError("the result would differ elsewhere")
    return result


def _with_comments_of(old: str, new: str) -> str:
    """tomlkit deletes with a table the comments below it, though they head the next one."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines = []
    for kind, start, stop, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if kind == "delete":
            lines += [line for line in before[start:stop] if line.lstrip().startswith("#")]
        lines += after[first:last]
    return "".join(lines)
