"""Driving a session as a host does."""

from itertools import count

from starkeep import Message

_numbers = count()


def say(session, text, now=None):
    """The person's turn. Returns its context."""
    return session.turn(f"u{next(_numbers)}", text, now)


def hear(session, speaker, text, now=None, **details):
    """Record a reply or a tool's output."""
    message = Message(f"a{next(_numbers)}", session.name, speaker, text, now, **details)
    session.workspace.record([message])


def done(session, tool, now=None, /, **arguments):
    result = session.call(tool, arguments, now)
    assert result["ok"], result
    return result


def refused(session, tool, /, **arguments):
    """The error's code."""
    result = session.call(tool, arguments)
    assert not result["ok"], result
    return result["error"]["code"]


def message_id(session, words):
    """Starkeep's id of the session's latest message that holds the words."""
    page = done(session, "transcript", session=session.name, limit=30)
    return next(item["id"] for item in page["latest_first"] if words in item["text"])
