"""Sessions as the owner reads them: what was said, and what each turn was given."""

from typing import Annotated

from pydantic import Field

from starkeep.api.keep import Keep
from starkeep.context import conversations
from starkeep.context.conversations import Conversation, Conversations, Findings, Transcript
from starkeep.context.turn_log import LoggedTurn
from starkeep.domain.clock import moment
from starkeep.domain.errors import InvalidInputError, NotFoundError
from starkeep.domain.hits import MAX_LIMIT
from starkeep.domain.memories import Saved
from starkeep.domain.messages import check_name
from starkeep.memory import promotion, saving
from starkeep.server.bodies import Anywhere, Count, InSession, InWorkspace, OneRecord
from starkeep.server.channels import ADMIN, operation
from starkeep.store import states

PageSize = Annotated[int, Field(ge=1, le=MAX_LIMIT)]


class FirstConversations(Anywhere):
    limit: PageSize = 30


class ConversationPage(FirstConversations):
    offset: Count = 0


class TranscriptPage(InWorkspace):
    session: str | None = None
    page: Count = 1
    message: Annotated[str | None, Field(description="In place of `session` and `page`.")] = None


class LatestTurns(InSession):
    limit: PageSize = 10


class Sent(InSession):
    receipts: list[str]


class MessageSearch(FirstConversations):
    query: str


class Selection(OneRecord):
    start: Annotated[Count, Field(description="In code points, as is `stop`.")]
    stop: Count
    title: str | None = None
    kind: str | None = None
    layer: str | None = None
    pinned: bool | None = None


@operation("/conversations/list", ADMIN)
def list_conversations(keep: Keep, body: ConversationPage) -> Conversations:
    return conversations.listed(keep.library.db, body.ids(keep), body.limit, body.offset, moment())


@operation("/conversations/live", ADMIN)
def live(keep: Keep, body: FirstConversations) -> list[Conversation]:
    return conversations.live(keep.library.db, body.ids(keep), body.limit, moment())


@operation("/conversations/get", ADMIN)
def get(keep: Keep, body: InSession) -> Conversation:
    """A session that the store does not know yet is an empty one."""
    chat, db = body.chat(keep), keep.library.db
    served = states.get(db, chat.workspace.id, chat.name)
    return conversations.described(db, [served], moment())[0]


@operation("/conversations/read", ADMIN)
def read(keep: Keep, body: TranscriptPage) -> Transcript:
    db, reader = keep.library.db, body.place(keep).reader()
    if body.message:
        name, page = conversations.place_of(db, reader, body.message)
    elif body.session:
        name, page = check_name("A session's id", body.session), body.page
    else:
        raise InvalidInputError("Name a session or a message.")
    if not states.get(db, reader.workspace_id, name).number:
        raise NotFoundError(f"This workspace has no session {name!r}.")
    return conversations.transcript(db, reader, name, page, moment())


@operation("/conversations/turns", ADMIN)
def turns(keep: Keep, body: LatestTurns) -> list[LoggedTurn]:
    return body.place(keep).log(body.limit, session=body.session)


@operation("/conversations/sent", ADMIN)
def sent(keep: Keep, body: Sent) -> str:
    """A turn's exact context, or nothing once any of it may no longer be shown."""
    chat, db = body.chat(keep), keep.library.db
    served = states.get(db, chat.workspace.id, chat.name)
    return conversations.sent(db, served, body.receipts, moment())


@operation("/conversations/search", ADMIN)
def search(keep: Keep, body: MessageSearch) -> Findings:
    readers = [keep.workspace_by_id(home).reader() for home in body.ids(keep)]
    return conversations.search(keep.library, readers, body.query, body.limit, moment())


@operation("/conversations/remember", ADMIN)
def remember(keep: Keep, body: Selection) -> Saved:
    """Make a memory of part of a message, which it quotes."""
    given = saving.given(**body.options("start", "stop"))
    with body.place(keep).writing() as writing:
        return promotion.promote(writing, body.id, (body.start, body.stop), given)
