"""What each of a host's events means for the store, and what the host gets back."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from starkeep.api.keep import Keep
from starkeep.domain.clock import moment
from starkeep.domain.errors import BadFileError, InvalidInputError
from starkeep.domain.hits import Context
from starkeep.domain.messages import ASSISTANT, USER
from starkeep.formats.fields import as_text
from starkeep.formats.source import Record, Source
from starkeep.hosts import health
from starkeep.hosts.hook_capture import Capture, format_of
from starkeep.hosts.hook_delivery import delivering
from starkeep.hosts.hook_events import launch_folder
from starkeep.recall import layout
from starkeep.store import hooks

Answer = Callable[[str, str], None]
"""Gives the host text for the model, and a line for the person."""

# Shares of the time limit: for waiting on a lock, and by when slower chores must stop.
_LOCK_SHARE = 0.6
_LOG_BEFORE_SERVING_SHARE = 0.3
_LOG_SHARE = 0.45
_INDEX_SHARE = 0.55
_EMBEDDING_SHARE = 0.7
_SHOWN_CHARS = 50
_SERVING = ("SessionStart", "UserPromptSubmit")


class Clock(NamedTuple):
    started: float
    limit_s: float

    def at(self, share: float) -> float:
        return self.started + share * self.limit_s


def handle(
    home: Path,
    host: str,
    payload: Record,
    clock: Clock,
    answer: Answer,
    leave: Callable[[], None] = lambda: None,
) -> None:
    """`leave` may end the process. The person waits for a context, so a later event tidies up."""
    with Keep.open(home, lock_timeout_s=_LOCK_SHARE * clock.limit_s, indexing=False) as keep:
        keep.library.embeddings.deadline = clock.at(_EMBEDDING_SHARE)
        serves = payload.get("hook_event_name") in _SERVING
        if serves:
            keep.library.db.expect_brief_use()
        _Event(keep, host, payload, clock, answer).handle()
        if serves and not keep.library.db.is_shared:
            leave()


class _Event:
    def __init__(self, keep: Keep, host: str, payload: Record, clock: Clock, answer: Answer):
        self._keep, self._host, self._payload = keep, host, payload
        self._clock, self._answer = clock, answer
        self._db = keep.library.db
        self._format = format_of(host)
        folder = self._text("cwd") or str(Path.cwd())
        self._launched_in = launch_folder(host, folder)
        self._capture = Capture(keep, host, self._text("session_id"), folder, self._launched_in)
        self._workspace = self._capture.workspace
        self._session = self._workspace.session(self._text("session_id"))
        self._log: Source | None = None
        # A new session has no log yet.
        with suppress(BadFileError, ValueError):
            self._log = Source(Path(self._text("transcript_path")))

    def handle(self) -> None:
        event = self._text("hook_event_name")
        is_tool = event in ("PostToolUse", "PostToolUseFailure")
        if self._text("agent_id") or (self._log and self._format.is_subagent(self._log)):
            # Its prompts are a model's, and its window is not the session's.
            if is_tool and self._session.is_on:
                self._capture.changed(self._format.outcome(self._payload).files)
            return
        health.note_session(self._keep.home, self._host, self._launched_in, self._session.name)
        if not self._session.is_on:
            # It must get its constraints back once it is on again.
            if event == "PreCompact" and self._session.status().state.told:
                self._compact(announced=True)
            elif event == "SessionStart":
                self._note_emptied_window()
            return
        if event == "SessionStart" and self._log:
            self._inherit(self._format.forked_from(self._log))
        if self._log:
            deadline = self._clock.at(
                _LOG_BEFORE_SERVING_SHARE if event in _SERVING else _LOG_SHARE
            )
            self._capture.catch_up(self._format, self._log, deadline)
        match event:
            case "SessionStart":
                self._start()
            case "UserPromptSubmit":
                self._prompt()
            case "Stop":
                self._stop()
            case "PreCompact":
                self._compact(announced=True)
            case "SessionEnd":
                self._session.end()
            case _:
                self._capture.tool(self._format.outcome(self._payload))
                self._answer("", self._line(Context()))
        # Only these prove that capture works; the others must not wipe out a run of failures.
        if is_tool or event in ("UserPromptSubmit", "Stop"):
            health.note_capture(self._keep.home, self._host)
        if event != "UserPromptSubmit":
            from starkeep.hosts import hook_missed

            hook_missed.catch_up(self._keep, self._clock.at(_LOG_SHARE))
            self._index()
        if event in ("SessionStart", "Stop") and self._keep.library.embeddings.may_be_on:
            from starkeep.hosts.background import embed_if_due

            embed_if_due(self._keep)

    def _text(self, field: str) -> str:
        return as_text(self._payload.get(field))

    @property
    def _turn(self) -> str:
        return self._text("turn_id") or self._text("prompt_id")

    def _inherit(self, parent: str) -> None:
        if parent and self._session.status().state.told is None:
            with suppress(InvalidInputError):
                self._workspace.session(parent).fork(self._session.name)

    def _start(self) -> None:
        self._note_emptied_window()
        self._serve("", "")

    def _note_emptied_window(self) -> None:
        source = self._text("source")
        if source == "compact" and self._capture.left.compacting:
            # Codex starts such a session twice, and the first start may have given the block.
            hooks.note_compacting(self._db, self._session.name, False)
        elif source in ("compact", "clear") and self._session.status().state.told:
            self._compact(announced=False)

    def _compact(self, *, announced: bool) -> None:
        with self._db.writing():
            self._session.compact()
            hooks.note_compacting(self._db, self._session.name, announced)

    def _prompt(self) -> None:
        if self._capture.left.compacting:
            # That compaction was cancelled, and must not be taken for the next one.
            hooks.note_compacting(self._db, self._session.name, False)
        prompt = self._format.typed(self._text("prompt")).strip()
        said = self._capture.said(USER, prompt, self._turn)
        self._serve(prompt, said)

    def _stop(self) -> None:
        from starkeep.hosts.distilling import start_in_background

        self._capture.said(ASSISTANT, self._text("last_assistant_message").strip(), self._turn)
        self._answer("", self._line(Context()))
        start_in_background(self._keep.home, self._workspace.path, self._session.name)

    def _serve(self, prompt: str, turn: str) -> None:
        with delivering(self._keep.home, self._session):
            context = self._session.context(prompt, turn=turn)
            self._answer(context.text, self._line(context))
        if context.stopped:
            # These hosts cannot hold a prompt back. The person has been told, and the chat goes on.
            self._session.go_on()

    def _line(self, context: Context) -> str:
        done = []
        if context.hits:
            best = " ".join((context.hits[0].title or context.hits[0].text).split())
            best = best if len(best) <= _SHOWN_CHARS else f"{best[:_SHOWN_CHARS]}…"
            best = "".join(filter(str.isprintable, best))
            more = f" and {len(context.hits) - 1} more" if context.hits[1:] else ""
            done.append(f'recalled "{best}"{more}')
        if saved := self._capture.saved:
            done.append(f"saved {saved} {'memory' if saved == 1 else 'memories'}")
        sentences = [f"Starkeep {', and '.join(done)}."] if done else []
        sentences += [f"Starkeep: {warning.message}" for warning in context.warnings]
        home, name = self._keep.home, self._session.name
        if self._keep.library.is_behind and health.is_news(home, self._host, name, "index"):
            sentences.append(
                "Starkeep recalls less until its index is whole. Run: starkeep reindex"
            )
        problem = self._keep.library.embeddings.problem
        if problem and health.is_news(home, self._host, name, "embedding"):
            sentences.append(f"Starkeep recalled by words alone. {problem}")
        return " ".join(sentences)

    def _index(self) -> None:
        library, deadline = self._keep.library, self._clock.at(_INDEX_SHARE)
        library.indexing = True
        if time.monotonic() < deadline:
            library.catch_up(layout.shelves_read_in(self._workspace.id), deadline=deadline)
        if time.monotonic() < deadline:
            from starkeep.forgetting.tidying import tidy_if_due

            tidy_if_due(self._db, moment())
