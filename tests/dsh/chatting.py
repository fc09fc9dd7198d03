"""What the tests of a chat share."""

import sys
from contextlib import contextmanager

from starkeep.store import messages, states
from tests.dsh.harness import PATIENCE_S, PROBE, Dsh, MockModel

CONSTRAINTS = ["Never change the public API.", "金额一律用分存储。"]


@contextmanager
def running(root, *packages, **config):
    """DSH with the plugin. In the end every chat must resume, with the plugin and without it."""
    with MockModel() as model, Dsh(root, model) as dsh:
        dsh.link()
        for package in (PROBE, *packages):
            dsh.link(package)
        dsh.settings = {"pythonCommand": sys.executable, "deadlineMs": PATIENCE_S * 1000} | config
        dsh.configure(**dsh.settings)
        yield dsh
        dsh.stop()
        dsh.unlink()
        dsh.restart(*dsh.chats)
        assert not [
            t for t in dsh.chats[-1].say("Still there?")["tools"] if "starkeep" in t["name"]
        ]


def stored(workspace, chat):
    """The chat's messages in the store, in order."""
    db = workspace.library.db
    number = states.get(db, workspace.id, chat.id).number
    return [message for _, message in messages.of_session(db, number)] if number else []


def said(workspace, chat):
    return [message.text for message in stored(workspace, chat)]


def bind(workspace, *chats):
    task = workspace.tasks.new("Refunds", goal="Add partial refunds", constraints=CONSTRAINTS)
    for chat in chats:
        workspace.tasks.bind(task.id, chat.id)
    return task


def has_constraints(text):
    return all(constraint in text for constraint in CONSTRAINTS)
