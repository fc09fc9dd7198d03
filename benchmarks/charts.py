"""Draw docs/benchmarks.md's charts from its own tables, so that each figure is written once.

A chart is an image link, `images/chart-NAME.svg`, straight before a table. Each row becomes a group
of bars, on a scale of its own unless the first heading ends ", ms". Targets become marks.
"""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/benchmarks.md"
_CHARTED = re.compile(r"\]\((images/chart-[\w-]+\.svg)\)\n\n((?:\|.*\n)+)")
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_COLOURS = ("#c98a12", "#4a7fc1", "#8b93a1", "#62a08b", "#a077b5")
_WIDTH, _LEFT, _BARS, _BAR, _GAP, _MARGIN = 760, 350, 340, 11, 12, 16


def charts() -> Iterator[tuple[Path, str]]:
    for name, table in _CHARTED.findall(PAGE.read_text(encoding="utf-8")):
        header, _, *rows = (line.strip("| ").split("|") for line in table.splitlines())
        yield PAGE.parent / name, _drawn([cell.strip() for cell in header], rows)


def _number(cell: str) -> float:
    found = _NUMBER.search(cell)
    return float(found[0].replace(",", "")) if found else 0.0


def _text(x: float, y: float, text: str, anchor: str = "start", size: int = 12) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-size="{size}"'
    return f"<text {place}>{escape(text.strip().replace('`', '').replace('*', ''))}</text>"


def _bar(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def _drawn(header: list[str], rows: list[list[str]]) -> str:
    series = [n for n, name in enumerate(header) if n and not name.startswith("Target")]
    targets = [n for n, name in enumerate(header) if name == "Target"]
    parts, x, y = [], _MARGIN, 2 * _MARGIN + _GAP
    for column, colour in zip(series, _COLOURS, strict=False):
        parts += [_bar(x, _MARGIN, 10, 10, colour), _text(x + 15, _MARGIN + 9, header[column])]
        x += 36 + 6.5 * len(header[column])
    if targets:
        parts += [_bar(x + 4, _MARGIN - 2, 1.5, 14, "#222"), _text(x + 15, _MARGIN + 9, "Target")]
    one_scale = header[0].endswith(", ms") and max(_number(c) for row in rows for c in row[1:])
    for row in rows:
        row += [""] * (len(header) - len(row))
        is_share = any("%" in cell or cell.strip().startswith("0.") for cell in row[1:])
        most = one_scale or max(map(_number, row[1:])) or 1
        whole = 100 if "%" in "".join(row[1:]) else max(most, is_share)
        height = _BAR * len(series)
        parts.append(_text(_LEFT - 10, y + height / 2 + 4, row[0], "end"))
        for place, (column, colour) in enumerate(zip(series, _COLOURS, strict=False)):
            width, top = _BARS * _number(row[column]) / whole, y + _BAR * place
            parts.append(_bar(_LEFT, top, width, _BAR - 2, colour))
            parts.append(_text(_WIDTH - _MARGIN, top + 8, row[column], "end", 10))
        for mark in filter(None, (_number(row[column]) for column in targets)):
            parts.append(_bar(_LEFT + _BARS * mark / whole, y - 2, 1.5, height + 2, "#222"))
        y += height + _GAP
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {y + 4}" '
        'font-family="system-ui, sans-serif" fill="#222">\n'
        + "\n".join([_bar(0, 0, _WIDTH, y + 4, "#fff"), *parts])
        + "\n</svg>\n"
    )


if __name__ == "__main__":
    for path, drawing in charts():
        path.write_bytes(drawing.encode())
