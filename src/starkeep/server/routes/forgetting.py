"""Taking things out of recall, and what waits for the owner's word."""

from typing import Any

from starkeep.api.keep import Keep
from starkeep.domain.memories import Memory
from starkeep.forgetting.erase import Erased
from starkeep.forgetting.review import Waiting
from starkeep.forgetting.revoke import Revoked
from starkeep.server.bodies import (
    Body,
    InWorkspace,
    OneRecord,
)
from starkeep.server.channels import ADMIN, operation


class Records(InWorkspace):
    ids: list[str]


class Erasure(Body):
    # No default: a caller that forgets it must not erase by accident.
    preview: bool


class RecordErasure(Erasure, Records):
    pass


class WorkspaceErasure(Erasure, InWorkspace):
    pass


class TextErasure(Erasure):
    text: str


class Resolution(InWorkspace):
    kept_id: str
    other_id: str
    keep_both: bool = False


@operation("/forget", ADMIN)
def forget(keep: Keep, body: Records) -> list[str]:
    return body.place(keep).forget(*body.ids)


@operation("/archive", ADMIN)
def archive(keep: Keep, body: Records) -> list[str]:
    return body.place(keep).archive(*body.ids)


@operation("/unforget", ADMIN)
def unforget(keep: Keep, body: Records) -> list[str]:
    return body.place(keep).unforget(*body.ids)


@operation("/revoke", ADMIN)
def revoke(keep: Keep, body: OneRecord) -> Revoked:
    return body.place(keep).revoke(body.id)


@operation("/erase/records", ADMIN)
def erase_records(keep: Keep, body: RecordErasure) -> Erased:
    return body.place(keep).erase(*body.ids, preview=body.preview)


@operation("/erase/text", ADMIN)
def erase_text(keep: Keep, body: TextErasure) -> Erased:
    return keep.erase_text(body.text, preview=body.preview)


@operation("/erase/workspace", ADMIN)
def erase_workspace(keep: Keep, body: WorkspaceErasure) -> Erased:
    return body.place(keep).erase_workspace(preview=body.preview)


@operation("/erase/finish", ADMIN)
def finish_erasing(keep: Keep, body: Body) -> Erased:
    return keep.finish_erasing()


@operation("/review/waiting", ADMIN)
def waiting(keep: Keep, body: InWorkspace) -> Waiting:
    return body.place(keep).review.waiting()


@operation("/review/resolve", ADMIN)
def resolve(keep: Keep, body: Resolution) -> Memory:
    return body.place(keep).review.resolve(**body.options())


@operation("/review/approve", ADMIN)
def approve(keep: Keep, body: OneRecord) -> dict[str, Any]:
    return body.place(keep).review.approve(body.id)


@operation("/review/reject", ADMIN)
def reject(keep: Keep, body: OneRecord) -> None:
    body.place(keep).review.reject(body.id)
