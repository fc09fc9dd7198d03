"""Sessions, and the messages said in them."""

from datetime import datetime

from starkeep.domain.clock import When, moment
from starkeep.domain.errors import InvalidInputError
from starkeep.domain.startup import late_pattern, value_type

USER = "user"
ASSISTANT = "assistant"
TOOL = "tool"
# The tool that a host's compaction summary is recorded under.
SUMMARY = "summary"
# Likewise for the text of a file that the person attached to a chat.
ATTACHMENT = "attachment"
# Holds what the owner wrote outside any chat, such as an acceptance note, as evidence.
OWNER_SESSION = "@owner"
# Stands for old tool output. Its row and hash stay, so that no catch-up brings the text back.
AGED_OUT = "[aged out]"
MESSAGE_STATUSES = ("active", "archived", "forgotten", "revoked", "erased")

MAX_NAME_CHARS = 500
# No database stores these as text.
UNSTORABLE = late_pattern("[\0\ud800-\udfff]")


def check_name(what: str, value: object) -> str:
    """Return `value` if it can serve as an id or a name."""
    if not isinstance(value, str) or not value.strip():
        raise InvalidInputError(f"{what} must be a string that is not blank, not {value!r}.")
    if len(value) > MAX_NAME_CHARS:
        raise InvalidInputError(f"{what} is longer than {MAX_NAME_CHARS} characters.")
    if not value.isprintable() and UNSTORABLE.search(value):
        raise InvalidInputError(f"{what} is not valid Unicode text: {value!r}.")
    return value


def check_session(name: object) -> str:
    if name == OWNER_SESSION:
        raise InvalidInputError(f"The session id {OWNER_SESSION} is reserved. Use another.")
    return check_name("A session's id", name)


@value_type
class Message:
    """One thing that a person, model or tool said. `id` is the caller's, unique in its session."""

    id: str
    session: str
    speaker: str
    """`user`, `assistant`, `tool` or a person's name."""
    text: str
    time: When | None = None
    """A naive time is local. None is the time of recording."""
    tool: str = ""
    """For tool output, the tool's name."""
    failed: bool = False
    """For tool output, whether the call failed."""

    def __post_init__(self) -> None:
        check_name("A message's id", self.id)
        check_session(self.session)
        check_name("A message's speaker", self.speaker)
        if self.speaker.lower() in (USER, ASSISTANT, TOOL):
            object.__setattr__(self, "speaker", self.speaker.lower())
        if self.tool:
            check_name("A message's tool", self.tool)
        if not isinstance(self.text, str):
            raise InvalidInputError(f"The text of message {self.id} must be a string.")
        if self.time is not None:
            object.__setattr__(self, "time", moment(self.time))


@value_type
class SessionDetails:
    """What a host knows about a session. Empty values leave what is stored as it is."""

    name: str
    """The host's id for the session: the `session` of its messages."""
    host: str = ""
    folder: str = ""
    """The working directory, as the host wrote it. It need not exist on this machine."""
    remote: str = ""
    """The git remote's URL, where the host logs it."""
    branch: str = ""
    files: tuple[str, ...] = ()
    """Files that the session changed. They add to those already stored."""

    def __post_init__(self) -> None:
        check_name("A session's id", self.name)


@value_type
class StoredMessage:
    """A message as the store holds it: redacted, hashed, and with an id of Starkeep's own."""

    id: str
    workspace_id: str
    session: str
    message_id: str
    """The caller's id."""
    speaker: str
    text: str
    time: datetime
    hash: str
    """SHA-256 of the whole redacted text, before any cut."""
    length: int
    """Characters in that text; more than `len(text)` if it was cut."""
    tool: str = ""
    failed: bool = False
    status: str = "active"
    scope: str = "workspace"
    """`session` for what was said behind a fence."""


@value_type
class SessionSummary:
    name: str
    workspace_id: str
    host: str
    branch: str
    started: datetime
    ended: datetime
    messages: int
    first_request: str
    files: tuple[str, ...]
