"""Finds what a person asks to have remembered, and the standing rules that they set."""

from dataclasses import replace

from starkeep.domain.startup import value_type
from starkeep.text import statements_grammar as grammar
from starkeep.text.cues import fold, trim
from starkeep.text.personal import holds_everywhere, self_description_kind
from starkeep.text.prose import BULLET, is_question, is_small_talk, own_sentences


@value_type
class Statement:
    start: int
    stop: int
    """`start:stop` is what to quote: whole sentences, with the marker."""
    text: str
    """What to keep, verbatim. Empty for a pointer."""
    cue: str
    """`remember`, `rule`, `self`, or `pointer` to the previous message."""
    kind: str
    everywhere: bool


_MAX_RULE_CHARS = 500
_MAX_SELF_MESSAGE_CHARS = 240
_MAX_CLAUSES = 8
_MAX_ITEMS = 50


def find_statements(text: str) -> list[Statement]:
    """The explicit statements among the person's own sentences, in order."""
    return _Reader(text).read() if grammar.CUES.occur_in(text) else []


class _Reader:
    """One pass over a message's sentences."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        self.sentences = own_sentences(text)
        self.found: list[Statement] = []
        self.is_brief = len(self.sentences) > 1 and any(
            grammar.BRIEF.match(self.folded[start:stop]) for start, stop in self.sentences[:3]
        )

    def read(self) -> list[Statement]:
        for index, (start, stop) in enumerate(self.sentences):
            is_taken = self.found and start < self.found[-1].stop
            if is_taken:
                continue
            if grammar.CUES.occur_in(self.text[start:stop]):
                self._read_sentence(index)
            if self.found and self.found[-1].stop <= start:
                self._extend_last(start, stop)
        return self.found

    def _extend_last(self, start: int, stop: int) -> None:
        """Keeps "It rotates monthly" or "Except in tests" with the statement that it qualifies."""
        if (
            not self.found
            or start - self.found[-1].stop > 2
            or stop - self.found[-1].start > _MAX_RULE_CHARS
        ):
            return
        last, sentence = self.found[-1], self.folded[start:stop]
        ends_quote = last.text and self.text.endswith(last.text, 0, last.stop)
        if ends_quote and grammar.QUALIFIES.match(sentence) and not is_question(sentence):
            self.found[-1] = replace(last, stop=stop, text=last.text + self.text[last.stop : stop])

    def _read_sentence(self, index: int) -> None:
        start, stop = self.sentences[index]
        sentence = self.folded[start:stop]
        clauses = _clause_starts(sentence)
        for before, at in clauses:
            if self._read_pointer(index, before, at) or self._read_marker(start, stop, at):
                return
        if any(self._is_rule(sentence, at) for _, at in clauses):
            if (
                sentence.endswith(":")
                and grammar.STANDING.skip(sentence, clauses[0][1]) >= len(sentence) - 3
            ):
                self._add_items(start, stop, "rule", "rule")
            else:
                self._add(start, stop, (start, stop), "rule", "rule")
        elif len(self.text) <= _MAX_SELF_MESSAGE_CHARS and not self.is_brief:
            kind = self_description_kind(sentence)
            if kind and not is_question(sentence):
                self._add(start, stop, (start, stop), "self", kind)

    def _read_pointer(self, index: int, before: int, at: int) -> bool:
        """Reads "remember this", which points ahead, back, or out of the message."""
        start, stop = self.sentences[index]
        sentence = self.folded[start:stop]
        pointer = grammar.POINTER.match(sentence, at)
        if not pointer:
            return False
        is_polite = pointer["polite"] or pointer["polite_zh"]
        if not is_polite and sentence[: pointer.end()].rstrip(" !").endswith(("?", "吗")):
            return False
        rest = sentence[pointer.end() :]
        if pointer["more"] == ":" and not rest:
            if not self._add_items(start, stop, "remember"):
                self.found.append(Statement(start, stop, "", "pointer", "fact", False))
        elif rest and not (before and pointer["more"] == ",") and not grammar.REQUEST.match(rest):
            if is_question(rest) and not is_polite:
                return False
            self._add(start, stop, (start + pointer.end(), stop), "remember")
        elif before and not is_small_talk(sentence[:before]):
            if is_question(sentence[:before]) or grammar.REQUEST.match(sentence):
                return False
            first = start + grammar.LEAD.skip(sentence)
            self._add(
                start, stop, trim(self.text, first, start + before, grammar.JOINERS), "remember"
            )
        else:
            self._follow_pointer(index)
        return True

    def _follow_pointer(self, index: int) -> None:
        start, stop = self.sentences[index]
        if self.found and not self.text[self.found[-1].stop : start].strip():
            return  # It stresses the statement just made.
        if index and self._is_content(*self.sentences[index - 1]):
            first, last = self.sentences[index - 1]
            self._add(
                first, stop, trim(self.text, first, start if last < start else last), "remember"
            )
        elif not index and self.text[:start].strip():
            self._add(0, stop, trim(self.text, 0, start), "remember")
        elif block := grammar.CODE_BLOCK.match(self.text, stop):
            self._add(start, block.end(), trim(self.text, stop, block.end()), "remember")
        elif index + 1 < len(self.sentences) and self._is_content(*self.sentences[index + 1]):
            if BULLET.match(self.text[stop : self.sentences[index + 1][1]].lstrip()):
                self._add_items(start, stop, "remember")
            else:
                self._add(
                    start, self.sentences[index + 1][1], self.sentences[index + 1], "remember"
                )
        else:
            everywhere = holds_everywhere(self.text[start:stop])
            self.found.append(Statement(start, stop, "", "pointer", "fact", everywhere))

    def _is_content(self, start: int, stop: int) -> bool:
        sentence = self.folded[start:stop]
        if is_small_talk(sentence) or is_question(sentence) or grammar.REQUEST.match(sentence):
            return False
        is_taken = self.found and start < self.found[-1].stop
        return not is_taken and not grammar.POINTER.match(sentence, grammar.LEAD.skip(sentence))

    def _read_marker(self, start: int, stop: int, at: int) -> bool:
        """Reads "remember that…" and its kin."""
        sentence = self.folded[start:stop]
        marker = grammar.MARKER.match(sentence, at)
        if not marker:
            return False
        kind = "todo" if marker["todo"] or marker["todo_zh"] is not None else ""
        body = sentence[marker.end() :]
        is_aside = bool(marker["aside"])
        if not body:
            has_list = sentence.rstrip("*_").endswith(":") and not (is_aside and self.is_brief)
            return has_list and self._add_items(start, stop, "remember", kind)
        # After a colon or "that", a question word opens a statement: "记住：怎么部署看 README".
        is_plain = ":" in marker[0] or " that" in marker[0]
        if marker["polite"] or marker["polite_zh"]:
            body = body.rstrip("?吗 ").removesuffix("please").rstrip(", ")
            stop_of_body = start + marker.end() + len(body)
        elif tag := grammar.TAG_QUESTION.search(body):
            stop_of_body = start + marker.end() + tag.start()
        elif _ends_as_question(body) if is_plain else is_question(body):
            return False
        else:
            stop_of_body = stop
        is_explicit = ":" in marker[0]
        if (
            kind
            and not is_explicit
            and at > grammar.LEAD.skip(sentence)
            and not grammar.DUE.search(sentence)
        ):
            return False  # "It was humbling, 提醒我…" is "it reminds me".
        if kind and grammar.CODE_COMMENT.search(body):
            return False
        if not is_plain and grammar.ASKS_TO_RECALL.match(body):
            return False
        if not is_explicit and grammar.RECOLLECTION.match(body):
            return False
        if marker["errand"] or marker["errand_zh"]:
            if grammar.DUE.search(body) and not grammar.LASTING.search(body):
                kind = "todo"
            elif grammar.ONE_OFF.search(body) or self.is_brief:
                return False
            elif grammar.LASTING.search(body):
                kind = "rule"
            elif marker["errand"] or marker["errand_zh"] == "记得" or not _states_fact(body):
                return False
        elif not self._is_worth_keeping(marker.groupdict(), body, at):
            return False
        first = start + marker.end() + (3 if marker["errand"] and body.startswith("to ") else 0)
        self._add(start, stop, (first, stop_of_body), "remember", kind)
        return True

    def _is_worth_keeping(self, marker: dict[str, str | None], body: str, at: int) -> bool:
        # Without "that" or a colon, "remember" may be any verb: "remember the scroll position".
        if (marker["bare"] or marker["bare2"]) and not (
            grammar.CLAUSE.match(body) or grammar.FACT_ZH.match(body)
        ):
            return False
        if marker["bare_zh"] is not None and not grammar.CLAUSE_ZH.match(body):
            return False
        if not marker["aside"]:
            return True
        if self.is_brief or grammar.ONE_OFF.search(body):
            return False
        stands_alone = len(self.sentences) == 1 and at < 12
        is_lasting = stands_alone or grammar.OURS.search(body) or grammar.LASTING.search(body)
        return bool(is_lasting) and not grammar.PASSING.search(body)

    def _is_rule(self, sentence: str, at: int) -> bool:
        if len(sentence) > _MAX_RULE_CHARS:
            return False
        if not grammar.STANDING.match(sentence, at):
            opens = at == grammar.LEAD.skip(sentence) or grammar.SETTING.match(
                sentence, grammar.LEAD.skip(sentence)
            )
            joined = grammar.JOINS_ORDER.search(sentence[:at])
            if self.is_brief or not (opens or joined) or not grammar.IMPERATIVE.match(sentence, at):
                return False
        if grammar.NO_RULE.search(sentence, at) or grammar.ONE_OFF.search(sentence):
            return False
        is_polite = sentence.startswith(("can you", "could you", "would you", "can u"), at)
        tag = grammar.TAG_QUESTION.search(sentence)
        return is_polite or not is_question(sentence[: tag.start()] if tag else sentence)

    def _add_items(self, start: int, stop: int, cue: str, kind: str = "") -> bool:
        """One statement for each line or list item under the marker that ends at `stop`."""
        if block := grammar.CODE_BLOCK.match(self.text, stop):
            self._add(start, block.end(), trim(self.text, stop, block.end()), cue, kind)
            return True
        heading = self.text[start:stop]
        position, count, is_list = stop, 0, False
        while count < _MAX_ITEMS:
            first, _ = trim(self.text, position, len(self.text))
            line_end = self.text.find("\n", first)
            _, last = trim(self.text, first, len(self.text) if line_end < 0 else line_end)
            bullet = BULLET.skip(self.text[first:last])
            after_gap = self.text.count("\n", position, first) > 1
            if first == last or (count and not bullet and (is_list or after_gap)):
                break
            is_list = is_list or bool(bullet)
            if block := grammar.CODE_BLOCK.match(self.text, last):
                last = block.end()
            item = self.text[first + bullet : last]
            if not is_question(item) and (
                bullet or not count or not grammar.REQUEST.match(fold(item))
            ):
                quote_start = first if count else start
                self._add(quote_start, last, (first + bullet, last), cue, kind, heading)
            position = max(last, self.found[-1].stop) if self.found else last
            count += 1
        return count > 0

    def _is_bulleted(self, start: int) -> bool:
        line_start = self.text.rfind("\n", 0, start) + 1
        return line_start < start == BULLET.skip(self.text, line_start)

    def _add(
        self,
        start: int,
        stop: int,
        body: tuple[int, int],
        cue: str,
        kind: str = "",
        heading: str = "",
    ) -> None:
        first, last = trim(self.text, *body)
        if self.folded.endswith(":", first, last) and last == stop:
            lines = grammar.NESTED_LINES if self._is_bulleted(first) else grammar.PARAGRAPH
            block = grammar.CODE_BLOCK.match(self.text, stop) or lines.match(self.text, stop)
            if not block:
                return
            _, stop = _, last = trim(self.text, first, block.end())
        kept = self.text[first:last]
        if sum(map(str.isalnum, kept)) < 2 or is_small_talk(kept):
            return
        folded = self.folded[first:last]
        kind = kind or next((name for name, sign in grammar.KINDS if sign.search(folded)), "fact")
        everywhere = kind != "todo" and holds_everywhere(f"{heading} {self.text[start:stop]}")
        self.found.append(Statement(start, stop, kept, cue, kind, everywhere))


def _states_fact(folded: str) -> bool:
    return bool(grammar.FACT_ZH.match(folded) or grammar.NEED_ZH.match(folded))


def _ends_as_question(folded: str) -> bool:
    return folded.rstrip("。.! ").endswith(("?", "吗"))


def _clause_starts(sentence: str) -> list[tuple[int, int]]:
    """For each clause outside quotation marks: where the last ended, and its first real word."""
    head = sentence[:_MAX_RULE_CHARS]
    quoted = [found.span() for found in grammar.QUOTED.finditer(head)]
    clauses = [(0, grammar.LEAD.skip(sentence))]
    for found in grammar.CLAUSE_BREAK.finditer(head):
        if grammar.REPORTED.search(head[max(0, found.start() - 16) : found.start()]):
            break
        is_quoted = any(start < found.start() < stop for start, stop in quoted)
        if not is_quoted and found.end() > clauses[-1][1]:
            clauses.append((found.start(), grammar.LEAD.skip(sentence, found.end())))
    return clauses[:_MAX_CLAUSES]
