"""Cheap ways to look for cue words, shared by the modules that read what a person wrote."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

# Only the characters that our cues use: this is no general converter.
_PAIRS = (
    "記记 後后 現现 別别 遠远 請请 幫帮 個个 這这 們们 來来 對对 還还 換换 為为 遷迁 錯错 嗎吗 "
    "麼么 沒没 謝谢 繼继 續续 習习 慣惯 歡欢 編编 輯辑 項项 統统 終终 總总 務务 須须 辦办 決决 "
    "規规 則则 約约 團团 隊队 倉仓 庫库 碼码 語语 說说 話话 覆复 復复 時时 間间 區区 開开 從从 "
    "點点 條条 裡里 裏里 著着 過过 經经 敗败 無无 暫暂 進进 會会 應应 該该 設设 選选 採采 棄弃 "
    "給给 讓让 寫写 讀读 檔档 譯译 結结 內内 郵邮 誌志 報报 誰谁 樣样 幾几 較较 討讨 厭厌 稱称 "
    "機机 電电 腦脑 順顺 嚴严 許许 準准 薦荐 實实 數数 題题 問问 慮虑 議议 確确 認认 簡简 體体 "
    "訴诉 調调 級级 轉转 變变 發发 佈布 測测 試试 狀状 態态 線线 長长 備备 憶忆 錄录 將将 週周 "
    "於于 與与 並并 當当 剛刚 專专 戶户 囉啰 嘍喽 噠哒 見见 紹绍 親亲 歲岁 丟丢 擱搁 遲迟 畢毕 "
    "計计 劃划 壞坏 掛挂 啟启 動动 處处 聽听 "
).split()
_TO_TRADITIONAL = {ord(pair[1]): pair[0] for pair in reversed(_PAIRS)}
_FOLDED = {
    **{ord(pair[0]): pair[1] for pair in _PAIRS},
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    # "İ" is the one character whose lower case is longer than itself.
    **str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "\u3000": " ", "\xa0": " ", "İ": "i"}),
}
_WORD_BYTES = bytes(
    ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256)
)

# A negated class compiles in microseconds; the Han range itself takes a millisecond each time.
HAN = r"[^\x00-\u33ff]"

_OPENER_EN = (
    r"ok(?:ay)?|oh|ah|um+|hm+|hey|hi|hello|so|and|but|also|well|alright|yes|yeah|yep|great|cool"
    r"|thanks|thx|btw|by the way|fyi|p\.?s|anyways?|one (?:more|last) thing|please|pls|plz|just"
)
_OPENER_ZH = (
    r"对了|另外|还有|顺便(?:说一下|说下|提一下)?|好的|好吧|[好行对](?=[, ])|嗯+|哦|噢|那么|那"
    r"(?![个些里])|你好|谢谢|麻烦你?|请你?|然后|但是|不过|所以"
)
OPENERS = rf"(?:(?:(?:{_OPENER_EN})(?![\w'-])|{_OPENER_ZH})[\s,:.!~—–-]{{0,4}}){{0,4}}"
"""Words that people start with and that carry nothing: "ok, btw", "对了，"."""


def fold(text: str) -> str:
    """Lower case, half-width and simplified. The length stays, so that spans carry over."""
    return (text if text.isascii() else text.translate(_FOLDED)).lower()


class Pattern:
    """A regular expression compiled on first use, since a hook needs few of them.

    Word boundaries are ASCII, so that `\\b` also holds between a word and a Han character.
    """

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self._source, re.ASCII)

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self._regex.match(text, start)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self._regex.fullmatch(text)

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self._regex.search(text, start)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._regex.finditer(text)

    def skip(self, text: str, start: int = 0) -> int:
        """Where a match at `start` ends, or `start` if there is none."""
        found = self._regex.match(text, start)
        return found.end() if found else start


class Cues:
    """A prefilter of a few microseconds: does the text hold any of these words at all?

    English phrases are separated by commas, and Chinese words by spaces.
    """

    def __init__(self, english: str, chinese: str) -> None:
        self._phrases: dict[bytes, list[bytes]] = {}
        for phrase in english.encode().split(b","):
            words = phrase.split()
            self._phrases.setdefault(max(words, key=len), []).append(b" %b " % b" ".join(words))
        self._words = frozenset(self._phrases)
        both_scripts = f"{chinese} {chinese.translate(_TO_TRADITIONAL)}".split()
        self._chinese = Pattern("|".join(dict.fromkeys(both_scripts)))

    def occur_in(self, text: str) -> bool:
        if not text.isascii() and self._chinese.search(text):
            return True
        words = _ascii_words(text)
        present = self._words.intersection(words)
        if not present:
            return False
        line = b" %b " % b" ".join(words)
        return any(phrase in line for word in present for phrase in self._phrases[word])


@lru_cache(maxsize=1)
def _ascii_words(text: str) -> list[bytes]:
    """Several sets of cues ask about each message in turn."""
    return text.encode("ascii", "replace").translate(_WORD_BYTES).split()


def trim(text: str, start: int, stop: int, junk: str = " \t\r\n\u3000\xa0") -> tuple[int, int]:
    """The span without `junk` characters at its ends."""
    while start < stop and text[start] in junk:
        start += 1
    while stop > start and text[stop - 1] in junk:
        stop -= 1
    return start, stop
