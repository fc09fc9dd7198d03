"""Finding, reading and changing memories."""

from typing import Annotated, Any

from pydantic import Field

from starkeep.api.keep import Keep
from starkeep.context import overview
from starkeep.context.overview import Audience
from starkeep.domain.clock import moment
from starkeep.domain.hits import MAX_LIMIT, Context, Hit
from starkeep.domain.memories import Claim, Link, Memory, Saved
from starkeep.domain.messages import StoredMessage
from starkeep.domain.plain import from_plain
from starkeep.memory import curating, listing, saving
from starkeep.memory.browsing import MemoryDetails
from starkeep.memory.curating import Changed
from starkeep.memory.evidence import Page
from starkeep.memory.listing import MemoryPage, Wanted
from starkeep.server.bodies import (
    Anywhere,
    Body,
    Count,
    InWorkspace,
    Latest,
    OneRecord,
    Time,
)
from starkeep.server.channels import ADMIN, operation


class Search(Latest):
    query: str
    before: Time | None = None
    kind: str | None = None
    layer: str | None = None
    file: str | None = None
    session: str | None = None
    everywhere: bool | None = None
    reinforce: bool | None = None


class Preview(InWorkspace):
    prompt: str


class Listing(Latest):
    kind: str | None = None
    layer: str | None = None
    scope: str | None = None
    todo: str | None = None
    status: str | None = None


class Browsing(Anywhere):
    query: str | None = None
    status: str | None = Field(None, description="By default `active`; empty for any.")
    kind: str | None = None
    layer: str | None = None
    scope: str | None = None
    todo: str | None = None
    tag: str | None = None
    pinned: bool | None = None
    broadcast: bool | None = None
    unverified: bool | None = None
    embed: bool | None = None
    order: str | None = None
    page: Count | None = None
    size: Count | None = None


class Several(InWorkspace):
    ids: Annotated[list[str], Field(max_length=MAX_LIMIT)]


class NewClaim(Body):
    subject: str
    predicate: str
    value: str
    qualifier: str | None = None
    valid_from: Time | None = None
    valid_to: Time | None = None


class MemoryFields(InWorkspace):
    title: str | None = None
    kind: str | None = None
    layer: str | None = None
    tags: list[str] | None = None
    weight: float | None = None
    pin: bool | None = None
    todo: str | None = None
    scope: str | None = None
    targets: list[str] | None = None
    broadcast: bool | None = None
    embed: bool | None = None
    claims: list[NewClaim] | None = None
    valid_from: Time | None = None
    valid_to: Time | None = None

    def values(self, *without: str) -> dict[str, Any]:
        given = self.options(*without)
        if "claims" in given:
            given["claims"] = [from_plain(Claim, claim) for claim in given["claims"]]
        return given


class NewMemory(MemoryFields):
    text: str
    replaces: str | None = None
    closes: str | None = None


class MemoryEdit(MemoryFields, OneRecord):
    text: str | None = None
    expected_revision: Count | None = None


class SharedEdit(MemoryFields, Several):
    add_tags: list[str] | None = None
    remove_tags: list[str] | None = None


class OlderRevision(Body):
    id: str
    revision: Count
    expected_revision: Count


class Reverting(InWorkspace):
    memories: Annotated[list[OlderRevision], Field(max_length=MAX_LIMIT)]


class Pinning(OneRecord):
    pinned: bool | None = None


class Merging(InWorkspace):
    ids: list[str]


class LinkEnds(InWorkspace):
    source: str
    target: str


class NewLink(LinkEnds):
    kind: str | None = None
    weight: float | None = None


class Reading(OneRecord):
    offset: Count = 0


@operation("/search", ADMIN)
def search(keep: Keep, body: Search) -> list[Hit]:
    return body.place(keep).search(**body.options())


@operation("/preview", ADMIN)
def preview(keep: Keep, body: Preview) -> Context:
    return body.place(keep).preview(body.prompt)


@operation("/show", ADMIN)
def show(keep: Keep, body: OneRecord) -> MemoryDetails | StoredMessage:
    return body.place(keep).show(body.id)


@operation("/memories/list", ADMIN)
def list_memories(keep: Keep, body: Listing) -> list[Memory]:
    return body.place(keep).memories(**body.options())


@operation("/memories/page", ADMIN)
def memory_page(keep: Keep, body: Browsing) -> MemoryPage:
    """One page of a workspace's memories, or of all. A query puts the ranker's best first."""
    readers = [workspace.reader() for workspace in body.places(keep)]
    return listing.page(keep.library, readers, Wanted(**body.options()), moment())


@operation("/memories/audience", ADMIN)
def audience(keep: Keep, body: Several) -> list[Audience]:
    return overview.audiences(keep.library.db, body.place(keep).reader(), body.ids, moment())


@operation("/memories/remember", ADMIN)
def remember(keep: Keep, body: NewMemory) -> Saved:
    return body.place(keep).remember(**body.values())


@operation("/memories/edit", ADMIN)
def edit(keep: Keep, body: MemoryEdit) -> Memory:
    return body.place(keep).edit(body.id, **body.values())


@operation("/memories/edit-many", ADMIN)
def edit_many(keep: Keep, body: SharedEdit) -> list[Changed]:
    """The same change to each, all or nothing."""
    values = body.values("ids", "add_tags", "remove_tags")
    given = saving.given(pinned=values.pop("pin", None), **values)
    added, removed = body.add_tags or (), body.remove_tags or ()
    with body.place(keep).writing(create=True) as writing:
        return curating.edit_all(writing, body.ids, given, added, removed)


@operation("/memories/revert", ADMIN)
def revert(keep: Keep, body: Reverting) -> list[Changed]:
    """Save an earlier revision of each again, all or nothing."""
    with body.place(keep).writing() as writing:
        return [
            curating.revert(writing, older.id, older.revision, older.expected_revision)
            for older in body.memories
        ]


@operation("/memories/pin", ADMIN)
def pin(keep: Keep, body: Pinning) -> Memory:
    return body.place(keep).pin(body.id, body.pinned)


@operation("/memories/merge", ADMIN)
def merge(keep: Keep, body: Merging) -> Memory:
    return body.place(keep).merge(*body.ids)


@operation("/memories/link", ADMIN)
def link(keep: Keep, body: NewLink) -> Link:
    return body.place(keep).link(**body.options())


@operation("/memories/unlink", ADMIN)
def unlink(keep: Keep, body: LinkEnds) -> Link:
    return body.place(keep).unlink(body.source, body.target)


@operation("/messages/read", ADMIN)
def read(keep: Keep, body: Reading) -> Page:
    return body.place(keep).read(body.id, body.offset)


@operation("/messages/tool-outputs", ADMIN)
def tool_outputs(keep: Keep, body: Latest) -> list[StoredMessage]:
    return body.place(keep).tool_outputs(**body.options())


@operation("/messages/promote", ADMIN)
def promote(keep: Keep, body: OneRecord) -> Saved:
    return body.place(keep).promote(body.id)
