import pytest
from hypothesis import settings

from starkeep import Keep

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def throwaway_home(tmp_path, monkeypatch):
    """No test may reach the real home, or git's settings in it."""
    user = tmp_path / "user"
    user.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.setenv("STARKEEP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def keep(tmp_path):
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
