"""The sample nebula graph, as a fixture's worth of set-up."""

from tests.samples import SAMPLES


def with_graph(keep, workspace):
    keep.import_files(SAMPLES / "nebula-graph.json")
    return workspace


def ids(records):
    return [record.id for record in records]
