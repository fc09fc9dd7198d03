"""What the dashboard's nebula draws."""

from dataclasses import replace

from starkeep.api.keep import Keep
from starkeep.domain.clock import moment
from starkeep.memory import graph
from starkeep.memory.graph import Graph
from starkeep.server.bodies import Anywhere, Count
from starkeep.server.channels import ADMIN, operation


class GraphRequest(Anywhere):
    since: Count | None = None


@operation("/graph", ADMIN)
def read_graph(keep: Keep, body: GraphRequest) -> Graph:
    """Every current memory, link and session of a workspace, or of all; or what has changed."""
    readers = [workspace.reader() for workspace in body.places(keep)]
    found = graph.read(keep.library.db, readers, body.since, moment())
    # A folder in which nothing is stored has no id, but reads what is global by its path.
    return replace(found, workspaces=[body.workspace]) if body.workspace else found
