import pytest

from tests.sync.machines import Machine


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "shared").mkdir()
    return tmp_path / "shared"


@pytest.fixture
def machine(tmp_path, folder):
    """Makes one. The first to be `joined` shares its project, and the rest join that."""
    made = []

    def make(name, *, joined=True, folder=folder):
        made.append(new := Machine(tmp_path, name, folder))
        if joined:
            new.shared.add(new.shop, join="shop" * bool(new.shared.offered()))
            new.sync()
        return new

    yield make
    for each in made:
        each.keep.close()


@pytest.fixture
def desk(machine):
    return machine("desk")


@pytest.fixture
def laptop(machine, desk):
    return machine("laptop")
