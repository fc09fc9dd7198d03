"""All output. Stored text stays text, and Rich loads only when a person is reading."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from starkeep.domain.plain import to_plain

Part = str | tuple[str, str]
"""Text, or text and its style."""

DIM, BOLD, ID, GOOD, WARNING, MATCH = "dim", "bold", "cyan", "green", "yellow", "bold magenta"

_MAX_COLUMNS = 100
# What moves the cursor, starts an escape sequence or reorders the text around it.
_BEYOND_ASCII = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[\0-\x08\x0b-\x1f{_BEYOND_ASCII}]")
_RAW_IN_JSON = re.compile(f"[{_BEYOND_ASCII}]")
# A line may break after a space or a Chinese character, but not before closing punctuation.
_WIDE = "\u2e80-\u9fff\uff00-\uff60"
_UNBROKEN = re.compile(rf"[“（《]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[，。、；：？！”）》,.;:]*")


class Line:
    """A paragraph. Its label stands in the margin, which is `indent` columns wide."""

    def __init__(self, *parts: Part, indent: int = 0, label: Part = "", wrap: bool = True) -> None:
        self.parts, self.indent, self.label, self.wrap = parts, indent, label, wrap


def harmless(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def notify(code: str, message: str) -> None:
    """An error or a warning."""
    print(f"starkeep: {one_line(message)} [{code}]", file=sys.stderr)


def print_json(data: Any) -> None:
    text = json.dumps(to_plain(data), ensure_ascii=False, indent=2)
    print(_RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


class Screen:
    def __init__(self) -> None:
        from rich.console import Console

        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._columns = min(self._console.width, _MAX_COLUMNS) * self._console.is_terminal

    def show(self, lines: Iterable[Line]) -> None:
        from rich.segment import Segments
        from rich.text import Span, Text

        def styled(*parts: Part) -> Text:
            plain, spans = "", []
            for part in parts:
                text, style = (part, "") if isinstance(part, str) else part
                start, plain = len(plain), plain + harmless(text)
                spans += [Span(start, len(plain), style)] if style and text else []
            return Text(plain, spans=spans)

        rows = []
        for line in lines:
            margin, body = styled(line.label), styled(*line.parts)
            margin.pad_right(max(line.indent - margin.cell_len, 0))
            # Rich copies a text even to leave it whole, which shows in a list of thousands.
            for paragraph in body.split(allow_blank=True) if "\n" in body else [body]:
                paragraph.expand_tabs(4)
                breaks = self._breaks(paragraph.plain, line.indent) if line.wrap else []
                for row in paragraph.divide(breaks) if breaks else [paragraph]:
                    rows.append(margin.append_text(row))
                    rows[-1].rstrip()
                    margin = Text(" " * line.indent)
        # Rich answers a closed pipe by exiting, so only a terminal is left to it.
        if self._console.is_terminal:
            rendered = (row.render(self._console, end="\n") for row in rows)
            self._console.print(Segments(chain.from_iterable(rendered)))
        else:
            print("\n".join(row.plain for row in rows))

    def _breaks(self, text: str, indent: int) -> list[int]:
        """Where to wrap: never inside an id or a path, and never in a pipe, where grep reads."""
        from rich.cells import cell_len

        room = self._columns - indent
        if not self._columns or cell_len(text) <= room:
            return []
        starts = [0]
        for word in _UNBROKEN.finditer(text):
            if word.start() > starts[-1] and cell_len(text[starts[-1] : word.end()]) > room:
                starts.append(word.start())
        return starts[1:]


@contextmanager
def progress_bar(*, quiet: bool) -> Iterator[Callable[[str, int, int | None], None]]:
    """Yield a function to call with a stage, how much of it is done, and how much there is."""
    if quiet or not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=None)
        yield lambda stage, done, total: progress.update(
            task, description=stage, completed=done, total=total
        )
