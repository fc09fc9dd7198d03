"""Ways to look at a whole store, and to work on it from another process."""

import json
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

from starkeep import Keep, Message
from starkeep.store.sqlite import SqliteDatabase
from tests.support import NOW

_PRELUDE = (
    "import sys\nfrom starkeep import Keep, Message\n"
    "keep = Keep.open()\nshop = keep.workspace(sys.argv[1])\n"
)


def exported(keep, **options):
    """Every record of an export, without the header and its timestamp."""
    return [json.loads(line) for line in keep.export(**options)][1:]


def contents(store):
    """Every row of a Keep or of a backup, by table."""
    if not isinstance(store, Keep):
        with closing(SqliteDatabase(store)) as db:
            return _rows(db)
    return _rows(store.library.db)


def _rows(db):
    tables = set(db.tables()) - {"commits"}
    return {table: sorted(map(repr, db.rows(f"SELECT * FROM {table}"))) for table in tables}


def save_export(keep, path, **options):
    path.write_bytes("".join(keep.export(**options)).encode())
    return path


def start(script, folder, *arguments):
    """Run a script that has `keep` and `shop`, on the store in `STARKEEP_HOME`."""
    command = [sys.executable, "-u", "-c", _PRELUDE + script, str(folder), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def chatter(count, session="bulk"):
    topics = ["invoice export", "退款流程", "cache warmup", "库存同步", "login form", "tax table"]
    return [
        Message(
            str(n), session, "assistant", f"Looked at {topics[n % 6]} item{n} batch{n % 37}",
            NOW + timedelta(seconds=n),
        )
        for n in range(count)
    ]  # fmt: skip


def claude_log(path, folder, turns, session="s1", first=0, **extra):
    """Append the person's turns, a minute apart, to a Claude Code transcript."""
    with path.open("a", encoding="utf-8") as log:
        for number, text in enumerate(turns, first):
            record = {
                "type": "user",
                "parentUuid": None,
                "uuid": f"u{number}",
                "sessionId": session,
                "cwd": str(folder),
                "timestamp": (NOW + timedelta(minutes=number)).isoformat(),
                "message": {"role": "user", "content": text},
            }
            log.write(json.dumps(record | extra) + "\n")
    return path
