"""SIGKILL at seeded moments. `make soak` makes 1,200 kills."""

import random
import shutil
import time
from contextlib import nullcontext

import pytest

from tests.faults import jobs
from tests.faults.rig import SEED, Child, faults, rounds

pytestmark = pytest.mark.sqlite

KINDS = ("saving", "importing", "indexing", "erasing", "migrating", "syncing")
# A home is killed this many times over, so that one crash's leavings meet the next.
KILLS_A_HOME = 8


def kill_repeatedly(root, job, check, chance, kills):
    (root / "shop").mkdir(parents=True, exist_ok=True)
    acknowledged, cycle_s = [], None
    for run in range(kills):
        with Child(job, root, run) as child:
            acknowledged.append(child.next())
            if cycle_s is None:
                # Kills are spread over a whole cycle of the job, however fast this machine is.
                start = time.monotonic()
                acknowledged += [child.next(), child.next()]
                cycle_s = time.monotonic() - start
            acknowledged += child.kill_after(chance.uniform(0, cycle_s))
        # An erase that was cut short is rightly a fault, until the store is next opened.
        assert set(faults(root / "home")) <= {"erase_pending"}
        check(root, acknowledged)
        assert faults(root / "home") == []


@pytest.mark.parametrize("home", range(rounds(1, 25)))
@pytest.mark.parametrize("kind", KINDS)
def test_a_kill_loses_nothing_acknowledged_and_leaves_a_sound_home(tmp_path, kind, home):
    job, check = getattr(jobs, kind), getattr(jobs, f"check_{kind}")
    chance = random.Random(f"{SEED} {kind} {home}")
    root = tmp_path / "root"
    if job is jobs.migrating:
        jobs.prepare_migrating(root)
    with jobs.next_format(root) if job is jobs.migrating else nullcontext():
        kill_repeatedly(root, job, check, chance, KILLS_A_HOME)
    shutil.rmtree(root)


def test_the_suite_fails_a_writer_that_acknowledges_too_early(tmp_path):
    with pytest.raises(AssertionError, match="acknowledged recording is lost"):
        kill_repeatedly(tmp_path, jobs.saving_carelessly, jobs.check_saving, random.Random(1), 1)


def test_the_suite_fails_an_erase_that_leaves_a_copy(tmp_path):
    def check(root, acknowledged):
        (root / "home" / "forgotten-copy").write_text(jobs.word(0, 0))
        jobs.check_erasing(root, acknowledged[:2])

    with pytest.raises(AssertionError, match="erased text is on disk"):
        kill_repeatedly(tmp_path, jobs.erasing, check, random.Random(1), 1)


def test_the_suite_fails_a_home_that_doctor_faults(tmp_path):
    def check(root, _):
        with (root / "home" / "starkeep.sqlite3").open("ab") as store:
            store.write(b"torn")

    with pytest.raises(AssertionError, match="store_damaged"):
        kill_repeatedly(tmp_path, jobs.saving, check, random.Random(1), 1)
