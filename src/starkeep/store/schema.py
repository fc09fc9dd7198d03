"""Opening a store: refusing what is not ours to touch, and applying numbered migrations."""

from contextlib import suppress
from pathlib import Path

from starkeep.domain.errors import StoreTooNewError, StoreUnavailableError
from starkeep.store.database import LOCK_TIMEOUT_S, Database, damaged

STORE_FILE = "starkeep.sqlite3"
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
# Checking takes about 0.5 ms a megabyte on each prompt. Beyond this, damage is reported when met.
CHECKED_ON_OPENING_BYTES = 8_000_000
_SMALLEST_PAGE_BYTES = 512
# Many programs have a table of migrations.
_OWN_TABLES = {"migrations", "workspace_keys"}


def open_store(home: Path, lock_timeout_s: float = LOCK_TIMEOUT_S) -> Database:
    path = home / STORE_FILE
    try:
        if not path.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(home.iterdir()):
                home.chmod(0o700)
            # SQLite gives its journals the mode of this file. Only its creator may open it:
            # closing any handle drops every lock that the process holds on a file.
            with suppress(FileExistsError):
                path.touch(mode=0o600, exist_ok=False)
        size = path.stat().st_size
    except OSError as error:
        raise StoreUnavailableError(
            f"Cannot create a store in {home}: {error.strerror}. "
            "Set STARKEEP_HOME to a folder that you can write to."
        ) from error
    # SQLite would pad a torn last page with zeros, and take a file of one byte for a new store.
    if size % _SMALLEST_PAGE_BYTES:
        raise damaged(path, "it is cut off, or not a database")
    db = Database(path, lock_timeout_s)
    try:
        version = _version(db)
        if size <= CHECKED_ON_OPENING_BYTES and (damage := db.first_damage()):
            raise damaged(path, damage)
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
    is_ours = _OWN_TABLES.issubset(tables)
    version = db.value("SELECT MAX(version) FROM migrations") if is_ours else None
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
