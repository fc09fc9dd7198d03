"""Opening a store: refusing what is not ours to touch, and applying numbered migrations."""

from pathlib import Path

from starkeep.domain.errors import StoreTooNewError, StoreUnavailableError
from starkeep.store.database import LOCK_TIMEOUT_S, Database, damaged

STORE_FILE = "starkeep.sqlite3"
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


def open_store(home: Path, lock_timeout_s: float = LOCK_TIMEOUT_S) -> Database:
    path = home / STORE_FILE
    try:
        if not path.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(home.iterdir()):
                home.chmod(0o700)
            # SQLite gives its journals the mode of this file.
            path.touch(mode=0o600)
    except OSError as error:
        raise StoreUnavailableError(
            f"Cannot create a store in {home}: {error.strerror}. "
            "Set STARKEEP_HOME to a folder that you can write to."
        ) from error
    db = Database(path, lock_timeout_s)
    try:
        version = _version(db)
        db.prepare_for_many_processes()
        if version < len(MIGRATIONS):
            _migrate(db)
    except BaseException:
        db.close()
        raise
    return db


def _version(db: Database) -> int:
    tables = db.tables()
    if not tables:
        return 0
    version = db.value("SELECT MAX(version) FROM migrations") if "migrations" in tables else None
    if not isinstance(version, int):
        raise damaged(db.path, "it is not a Starkeep store")
    if version > len(MIGRATIONS):
        raise StoreTooNewError(
            f"{db.path} has format {version}, and this Starkeep reads up to {len(MIGRATIONS)}. "
            "Upgrade Starkeep to open it."
        )
    return version


def _migrate(db: Database) -> None:
    with db.writing():
        # Another process may have migrated while this one waited for the lock.
        done = _version(db)
        db.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)")
        for version, file in enumerate(MIGRATIONS[done:], done + 1):
            for statement in file.read_text(encoding="utf-8").split(";\n"):
                db.run(statement)
            db.run("INSERT INTO migrations VALUES (?)", version)
