import os
import re

import pytest
from hypothesis import settings

from starkeep import Keep
from starkeep.store import location

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# These would lead a test to the real store, hosts or repository of whoever runs it.
RUNNERS_OWN = re.compile(
    r"STARKEEP_(?!SOAK|SEED)|(CLAUDE|CODEX|DSH|GEMINI)_|XDG_CONFIG_HOME|(LOCAL)?APPDATA"
    r"|GIT_(AUTHOR|COMMITTER|DIR|COMMON_DIR|WORK_TREE|INDEX_FILE)"
)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep each test's store in PostgreSQL")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite: about the SQLite file, so left out by --postgres")
    for name in list(filter(RUNNERS_OWN.match, os.environ)):
        del os.environ[name]


def pytest_ignore_collect(collection_path, config):
    needs_server = collection_path == config.rootpath / "tests" / "postgres"
    return (needs_server and not config.getoption("--postgres")) or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("--postgres"):
        items[:] = [item for item in items if not item.get_closest_marker("sqlite")]


@pytest.fixture(scope="session")
def postgres():
    from tests.postgres.server import Server

    with Server() as server:
        yield server


@pytest.fixture(autouse=True)
def throwaway_home(request, tmp_path, monkeypatch):
    """No test may reach the real home or store, or git's settings in it."""
    user = tmp_path / "user"
    user.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.setenv("STARKEEP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    if request.config.getoption("--postgres"):
        # Any other home stays on SQLite, so exports and backups cross between the drivers.
        url = request.getfixturevalue("postgres").new_url()
        location.write_note(tmp_path / "home", location.URL_FILE, url)


@pytest.fixture
def keep(tmp_path, throwaway_home):
    with Keep.open(tmp_path / "home") as opened:
        yield opened


@pytest.fixture
def shop(keep, tmp_path):
    (tmp_path / "shop").mkdir()
    return keep.workspace(tmp_path / "shop")


@pytest.fixture
def blog(keep, tmp_path):
    (tmp_path / "blog").mkdir()
    return keep.workspace(tmp_path / "blog")
