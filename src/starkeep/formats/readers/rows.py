"""Messages or notes from rows of named values. Rows that name a speaker are messages."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from starkeep.domain.errors import InvalidInputError
from starkeep.domain.ids import digest
from starkeep.domain.memories import KINDS, LAYERS
from starkeep.domain.messages import ASSISTANT, TOOL, USER, Message, SessionDetails
from starkeep.formats.notes import Notebook, Noted, notes
from starkeep.formats.readers.written_times import Times
from starkeep.formats.reading import Item, Skipped
from starkeep.formats.source import Source
from starkeep.memory.cleaning import clean
from starkeep.text.terms import normalise

Row = dict[str, str]
"""Values by field, with none that is blank."""
Rows = Callable[[], Iterable[tuple[int, Row]]]
"""Reads the file from its start, giving each row with its line."""

# Where a file has several of a field's names, the first of these counts.
_NAMES = {
    "text": "text content message body note memory 内容 正文 消息 消息内容 文本 笔记",
    "speaker": "speaker role sender from author username user 发言人 说话人 角色 发送者 发送人",
    "session": "session sessionid conversation conversationid chat chatid thread channel 会话 对话",
    "time": "time timestamp datetime createdat created sentat ts 时间 发送时间 创建时间",
    "date": "date 日期",
    "id": "id messageid 编号",
    "title": "title subject 标题",
    "tags": "tags tag labels 标签",
    "kind": "kind 类型",
    "layer": "layer 层级",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
_RANKS = {name: rank for rank, name in enumerate(_FIELDS)}
_SPEAKERS = {
    name: speaker
    for speaker, names in {
        USER: "user human me 用户 我",
        ASSISTANT: "assistant ai bot model gpt chatgpt claude 助手",
        TOOL: "tool function 工具",
        "": "system developer 系统",
    }.items()
    for name in names.split()
}
_WRITERS = ("author", "username", "user")
_CLOCK_ALONE = re.compile(r"\D{0,3}\d\d?[:：]\d\d[^/-]*(?:-\d\d:?\d\d)?")
_NO_TEXT = Skipped("row without text")


@lru_cache(maxsize=256)
def _plain(word: str) -> str:
    return re.sub(r"[\W_]", "", normalise(word).casefold())


@lru_cache(maxsize=64)
def fields_of(names: tuple[str, ...]) -> dict[str, int]:
    """For each field, which of the names gives it. Case, spaces and marks do not matter."""
    plain = list(map(_plain, names))
    known = sorted((_RANKS[name], at) for at, name in enumerate(plain) if name in _RANKS)
    found = {_FIELDS[plain[at]]: at for _, at in reversed(known)}
    # An article has an author too, and a note its user.
    if "title" in found and "speaker" in found and plain[found["speaker"]] in _WRITERS:
        del found["speaker"]
    return found


def read_rows(source: Source, rows: Rows, *, are_messages: bool) -> Iterator[Item | Noted]:
    table = _Table(source, rows)
    yield from [] if are_messages else [Notebook()]
    for line, row in rows():
        try:
            if "text" not in row and (are_messages or "title" not in row):
                yield _NO_TEXT
            else:
                yield from table.message(row) if are_messages else table.note(row)
        except InvalidInputError as error:
            raise source.error(f"has a bad record on line {line}. {error}") from None


def _written_time(row: Row) -> str:
    date, time = row.get("date", ""), row.get("time", "")
    return f"{date} {time}" if date and _CLOCK_ALONE.fullmatch(time) else time or date


class _Table:
    def __init__(self, source: Source, rows: Rows) -> None:
        self._source, self._name = source, source.path.stem
        self._times = Times(
            source.spelling.day_first, lambda: (_written_time(r) for _, r in rows())
        )
        self._time = source.modified
        self._session = ""
        self._sayings: Counter[int] = Counter()

    def message(self, row: Row) -> Iterator[Item]:
        if "speaker" not in row:
            raise InvalidInputError("It names no speaker, and the records before it do.")
        if not (speaker := _SPEAKERS.get(_plain(row["speaker"]), row["speaker"])):
            yield Skipped("system prompt")
            return
        if written := _written_time(row):
            self._time = self._times.read(written)
        session = row.get("session") or self._name
        if session != self._session:
            self._session = session
            yield SessionDetails(session)
        message_id = row.get("id") or self._id(session, speaker, row["text"], dated=bool(written))
        yield Message(message_id, session, speaker, row["text"], self._time)

    def _id(self, session: str, speaker: str, text: str, *, dated: bool) -> str:
        """It stays the same when rows are added or sorted."""
        # Redacted first, or the id would let someone test guesses at a password.
        said = digest(f"{session}\n{speaker}\n{dated and self._time.timestamp()}\n{clean(text)}")
        self._sayings[key := int(said[:15], 16)] += 1
        return f"{said[:16]}-{self._sayings[key]}"

    def note(self, row: Row) -> Iterator[Item | Noted]:
        if "speaker" in row:
            raise InvalidInputError("It names a speaker, and the records before it do not.")
        title, text = row.get("title", ""), row.get("text") or row["title"]
        written, kind = _written_time(row), _choice(row.get("kind", ""), KINDS) or "other"
        # Two files can both number their rows from one, so only the words tell a note.
        return notes(
            f"row\n{title}\n{text}",
            text,
            self._times.read(written) if written else self._source.modified,
            dated=bool(written),
            title=title,
            tags=re.split(r"[;；|\n]", row.get("tags", "")),
            kind=kind,
            layer=_choice(row.get("layer", ""), LAYERS) or "memory",
            todo="open" * (kind == "todo"),
        )


def _choice(value: str, choices: dict[str, str]) -> str:
    return next((name for name in choices if _plain(value) in (name, choices[name])), "")
