"""What many tests share."""

from datetime import UTC, datetime, timedelta

from starkeep import Message

NOW = datetime(2026, 10, 15, tzinfo=UTC)


def chat(session, *turns, start=NOW):
    """Messages a minute apart. A turn is the user's text, or `(speaker, text)`."""
    pairs = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
    return [
        Message(f"{session}-{number}", session, speaker, text, start + timedelta(minutes=number))
        for number, (speaker, text) in enumerate(pairs, 1)
    ]


def texts(hits):
    return [hit.text for hit in hits]


def recall_block(context):
    """A context's text without its standing block."""
    return "".join(context.text.partition("<starkeep-recall>")[1:])
