"""Tool calls that wait for the owner."""

from starkeep.domain.plain import from_json, to_json
from starkeep.domain.sessions import Proposal
from starkeep.store import changes
from starkeep.store.database import Database


def add(db: Database, proposal: Proposal) -> None:
    sql = "INSERT INTO proposals VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    db.run(sql, proposal.id, proposal.workspace_id, to_json(proposal))
    changes.log(db, proposal.workspace_id, "proposal", proposal.id, "created")


def of_workspace(db: Database, workspace_id: str) -> list[Proposal]:
    records = db.column("SELECT record FROM proposals WHERE workspace_id = ?", workspace_id)
    return sorted((from_json(Proposal, r) for r in records), key=lambda p: (p.time, p.id))


def delete(db: Database, proposal: Proposal, action: str) -> None:
    db.run("DELETE FROM proposals WHERE id = ?", proposal.id)
    changes.log(db, proposal.workspace_id, "proposal", proposal.id, action)
