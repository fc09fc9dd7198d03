"""Opening a store: refusing what is not ours to touch, and applying numbered migrations."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from starkeep.domain.errors import StoreTooNewError, StoreUnavailableError
from starkeep.store import location
from starkeep.store.database import LOCK_TIMEOUT_S, Database, damaged
from starkeep.store.sqlite import SqliteDatabase

STORE_FILE = "starkeep.sqlite3"
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
# Checking takes about 0.5 ms a megabyte on each prompt. Beyond this, damage is reported when met.
CHECKED_ON_OPENING_BYTES = 8_000_000
_SMALLEST_PAGE_BYTES = 512
# Many programs have a table of migrations.
_OWN_TABLES = {"migrations", "workspace_keys"}


def open_store(
    home: Path, lock_timeout_s: float = LOCK_TIMEOUT_S, url: str | None = None
) -> Database:
    """The PostgreSQL store at `url` or, if that is empty, the home's file. None looks it up."""
    url = location.url_for(home) if url is None else url
    db = _connect(home, url, lock_timeout_s)
    with _closed_on_failure(db):
        if version_of(db) < len(MIGRATIONS):
            with db.long_job(), db.writing():
                # Another process may have migrated while this one waited for the lock.
                if 0 < version_of(db) < len(MIGRATIONS):
                    from starkeep.store import backups

                    backups.make(db, backups.new_path(home, "before-upgrade"))
                migrate(db)
    return db


def _connect(home: Path, url: str, lock_timeout_s: float) -> Database:
    """A store in whatever format it has."""
    path = home / STORE_FILE
    try:
        location.keep_private(home)
        if url:
            return _connect_server(url, location.machine(home), lock_timeout_s)
        if not path.exists():
            location.make_home(home)
            # SQLite gives its journals the mode of this file. Only its creator may open it:
            # closing any handle drops every lock that the process holds on a file.
            with suppress(FileExistsError):
                path.touch(mode=0o600, exist_ok=False)
        db = open_file(path, lock_timeout_s)
    except OSError as error:
        raise StoreUnavailableError(
            f"Cannot create a store in {home}: {error.strerror}. "
            "Set STARKEEP_HOME to a folder that you can write to."
        ) from error
    with _closed_on_failure(db):
        db.prepare_for_many_processes()
    return db


def open_file(path: Path, lock_timeout_s: float = LOCK_TIMEOUT_S) -> SqliteDatabase:
    """Nothing is written to it."""
    size = path.stat().st_size
    # SQLite would pad a torn last page with zeros, and take a file of one byte for a new store.
    if size % _SMALLEST_PAGE_BYTES:
        raise damaged(path, "it is cut off, or not a database")
    db = SqliteDatabase(path, lock_timeout_s)
    with _closed_on_failure(db):
        version_of(db)
        if size <= CHECKED_ON_OPENING_BYTES and (damage := db.first_damage()):
            raise damaged(path, damage)
    return db


def has_file_store(home: Path) -> bool:
    """A move can leave a file with no tables."""
    if not (home / STORE_FILE).exists():
        return False
    with closing(SqliteDatabase(home / STORE_FILE)) as db:
        return bool(db.tables())


def _connect_server(url: str, machine: str, lock_timeout_s: float) -> Database:
    try:
        from starkeep.store.postgres import PostgresDatabase
    except ImportError as error:
        raise StoreUnavailableError(
            "A PostgreSQL store needs psycopg. Install Starkeep again with its `postgres` extra."
        ) from error
    return PostgresDatabase(url, machine, lock_timeout_s)


@contextmanager
def _closed_on_failure(db: Database) -> Iterator[None]:
    try:
        yield
    except BaseException:
        db.close()
        raise


def version_of(db: Database) -> int:
    """Zero for a database with nothing in it."""
    tables = db.tables()
    if not tables:
        return 0
    is_ours = _OWN_TABLES.issubset(tables)
    version = db.value("SELECT MAX(version) FROM migrations") if is_ours else None
    if not isinstance(version, int):
        if db.is_shared:
            raise StoreUnavailableError(
                f"{db.place} holds another program's tables, and was left as it is. "
                "Give Starkeep a database or a schema of its own."
            )
        raise damaged(db.place, "it is not a Starkeep store")
    if version > len(MIGRATIONS):
        raise StoreTooNewError(
            f"{db.place} has format {version}, and this Starkeep reads up to {len(MIGRATIONS)}. "
            "Upgrade Starkeep to open it."
        )
    return version


def migrate(db: Database, up_to: int | None = None) -> None:
    with db.writing():
        done = version_of(db)
        db.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)")
        for version, file in enumerate(MIGRATIONS[done:up_to], done + 1):
            for statement in file.read_text(encoding="utf-8").split(";\n"):
                db.run(statement)
            db.run("INSERT INTO migrations VALUES (?)", version)
