"""Machines with a home and a project each, and ways to compare them."""

import shutil
from collections import Counter

from starkeep import Keep
from starkeep.sync.ledger import CLASH, MERGED
from tests.store.support import exported

_LOCAL = ("revision", "history", "workspace_id", "quotes", "hits", "last_hit_at", "activation")
_IDS = ("evidence", "last_answer", "accepted", "quoted")


class Machine:
    def __init__(self, root, name, folder):
        self.root, self.folder = root / name, folder
        self.project = self.root / "code" / "shop"
        self.project.mkdir(parents=True, exist_ok=True)
        self.keep = Keep.open(self.root / "home")
        self.shop = self.keep.workspace(self.project)

    @property
    def shared(self):
        return self.keep.sync_folder(self.folder)

    def sync(self):
        report = self.shared.sync()
        assert report.problems == []
        return report

    def own_files(self):
        from starkeep.store import syncing

        names = {share.machine for share in syncing.shares(self.keep.library.db)}
        return [path for name in names for path in self.folder.glob(f"*/{name}/*")]

    def current(self):
        return sorted(memory.text for memory in self.shop.memories())

    def message(self, part):
        """Its id here."""
        records = exported(self.keep)
        return next(r["id"] for r in records if r["type"] == "message" and part in r["text"])

    def view(self):
        """All that must be the same everywhere, without what each store numbers for itself."""
        records = exported(self.keep)
        said = {r["id"]: (r["session"], r["text"]) for r in records if r["type"] == "message"}
        view = Counter()
        for r in records:
            if r["type"] == "message":
                # A cut message travels without the host's id, so its twin may not be recognised.
                is_whole = "[erased]" not in r["text"]
                host_id = r["message_id"].partition(CLASH)[0] * is_whole
                key = "message", r["session"], host_id, r["text"], r["status"]
                view[key] = view[key] * is_whole + 1
            elif r["type"] in ("memory", "task"):
                fields = {k: v for k, v in r.items() if k not in _LOCAL + _IDS}
                quotes = [(said[q["message"]], q["withdrawn"]) for q in r.get("quotes", ())]
                past = [
                    (h["action"], h["time"], h[r["type"]].get("text") or h["task"]["next_action"])
                    for h in r["history"]
                    if h["action"] != MERGED
                ]
                view[str(fields), str(sorted(quotes)), str(sorted(past))] += 1
            elif r["type"] in ("link", "proposal", "session"):
                view[str({k: v for k, v in r.items() if k != "workspace_id"})] += 1
        return view


def settle(*machines):
    """Sync until a whole round moves nothing."""
    for _ in range(8):
        if not any([(r := m.sync()).sent + r.received + r.erased for m in machines]):  # noqa: C419
            return
    raise AssertionError("The machines never fell quiet.")


def assert_same(first, *others):
    view = first.view()
    for other in others:
        lacking, extra = list(view - other.view()), list(other.view() - view)
        assert (lacking, extra) == ([], []), f"{other.root.name} lacks {lacking}\nand has {extra}"
    assert all(machine.keep.problems() == [] for machine in (first, *others))


def holders(root, text):
    files = (path for path in root.rglob("*") if path.is_file())
    return [str(path) for path in files if text.encode() in path.read_bytes().lower()]


def deliver(source, target):
    """All of one machine's own files, as a sync tool would in the end."""
    own = source.own_files()
    for folder in {path.parent for path in own}:
        there = target.folder / folder.relative_to(source.folder)
        shutil.rmtree(there, ignore_errors=True)
        shutil.copytree(folder, there)
