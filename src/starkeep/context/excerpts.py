"""Messages that are shown for where they stand in a session, and not because they were found."""

from collections.abc import Container

from starkeep.context.quoting import end_of, start_of
from starkeep.context.turn import Turn
from starkeep.domain.clock import ALL_TIME, to_micros
from starkeep.domain.messages import ASSISTANT, TOOL, StoredMessage
from starkeep.domain.startup import value_type
from starkeep.domain.weights import Weights
from starkeep.recall.candidate import Candidate
from starkeep.recall.search import Search
from starkeep.recall.survey import Filters
from starkeep.recall.withheld import as_shown
from starkeep.store import messages
from starkeep.store.states import Served
from starkeep.text.changes import states_choice
from starkeep.text.passages import excerpt
from starkeep.text.prose import own_sentences
from starkeep.text.subjects import read_decisions

_ERROR_BYTES = 160
_LATER_BYTES = 140
_LAST_MESSAGES = 3
_COMPARED = 5
_MOST_CHOICES = 3
# An excerpt may hold what no embedding model is to be given, and a turn looks up several.
_BY_WORDS = Weights(words=75.0, meaning=0.0)


@value_type
class Excerpt:
    message: StoredMessage
    text: str
    whole: bool


class Excerpts:
    """Lines of excerpts, each marked if the person has since said otherwise."""

    def __init__(self, turn: Turn, above: Container[str] = ()) -> None:
        self._turn, self._above = turn, above
        self.lines: list[str] = []
        self.given: list[str] = []
        self.glimpsed: list[str] = []

    def add(self, label: str, shown: Excerpt, *, beside: tuple[str, ...] = ()) -> None:
        """`beside` names the messages shown with it, which need not be quoted again."""
        if shown.message.id in self._above:
            self._note(label, "(as above)")
            return
        speaker = shown.message.speaker
        later = None if speaker == TOOL else _later_word(self._turn, shown)
        marks = ["unverified"] * (speaker == ASSISTANT) + ["since changed"] * bool(later)
        self._note(f"{label} ({', '.join(marks)})" if marks else label, shown.text)
        (self.given if shown.whole else self.glimpsed).append(shown.message.id)
        if later and later.record.id not in (*beside, *self.glimpsed):
            self._note("The person said later", start_of(later.passage, _LATER_BYTES))
            self.glimpsed.append(later.record.id)

    def _note(self, label: str, text: str) -> None:
        self.lines.append(f"{label}: {text}")


def cut(message: StoredMessage, text: str, max_bytes: int) -> Excerpt:
    """A request opens with its point. An answer or an error ends with it."""
    shorten = end_of if message.speaker in (ASSISTANT, TOOL) else start_of
    shown = shorten(text, max_bytes)
    return Excerpt(message, shown, whole=shown.split() == message.text.split())


def readable(turn: Turn, said: dict[int, StoredMessage]) -> list[tuple[StoredMessage, str]]:
    """Each with what may be shown of it, if anything."""
    shown = as_shown(turn.db, turn.reader, said)
    return [(said[key], excerpt(text)) for key, text in shown.items() if text.strip("\0 ")]


def last_error(turn: Turn, other: Served, times: tuple[int, int] = ALL_TIME) -> list[Excerpt]:
    """The tool's failure that the session ended on, if it did."""
    ending = messages.before(turn.db, other.next_key, _LAST_MESSAGES, tools=True)
    outputs = [(key, message) for key, message in ending.items() if message.speaker == TOOL][:1]
    failed = {key: m for key, m in outputs if m.failed and to_micros(m.time) < times[1]}
    return [cut(message, text, _ERROR_BYTES) for message, text in readable(turn, failed)]


def _later_word(turn: Turn, shown: Excerpt) -> Candidate | None:
    """Search knows what overtook a hit, so the excerpt is looked up by its own words."""
    sentences = [shown.text[start:stop] for start, stop in own_sentences(shown.text)]
    choices = [s for s in sentences if states_choice(s) or read_decisions(s)]
    for query in choices[:_MOST_CHOICES] or [shown.text]:
        search = Search.begin(turn.library, turn.reader, query, turn.now, Filters())
        for hit in search.candidates(_COMPARED, _BY_WORDS):
            quoted = [quote.message for quote in hit.memory.quotes] if hit.memory else []
            if hit.later and shown.message.id in (hit.record.id, *quoted):
                return hit.later
    return None
