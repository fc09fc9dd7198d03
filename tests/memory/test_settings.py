import pytest

from starkeep import StarkeepError
from tests.support import NOW


def test_moving_one_weight_rescales_the_rest_and_can_be_taken_back(shop):
    first = shop.settings.set_weights(task=55)
    assert (first.words, first.meaning, first.importance, first.pinned) == (27.5, 10, 2.5, 2.5)
    shop.settings.set_weights(task=65)
    assert shop.settings.restore_weights(first.revision).task == 55
    assert len(shop.settings.weight_history()) >= 3


def test_a_preview_reorders_and_saves_nothing(shop):
    shop.remember("Refunds need a receipt", weight=0, now=NOW)
    weighty = shop.remember("Refunds go back to the card that paid", weight=1, now=NOW)
    tried = shop.settings.try_weights("refunds", importance=80, now=NOW)
    assert tried.draft[0].id == weighty.id
    assert tried.draft[0].score != tried.current[0].score
    assert shop.settings.weights().revision == 0


def test_the_bound_task_lifts_a_hit_and_a_twin_ranks_lower(shop):
    task = shop.tasks.new("Refunds")
    shop.tasks.bind(task.id, "a")
    twin = shop.remember("Refunds are stored in cents", now=NOW)
    own = shop.remember("Refunds are stored in cents", scope="task", targets=[task.id], now=NOW)
    first, second = shop.search("refunds cents", now=NOW, session="a")
    assert (first.id, second.id) == (own.id, twin.id)
    assert first.why.shares["task"] > 0
    assert second.score < first.score - first.why.shares["task"]


@pytest.mark.parametrize(
    "change", [{"task": 101}, {"task": "x"}, {"task": float("nan")}, {"task": 60, "words": 60}]
)
def test_a_bad_weight_changes_nothing(shop, change):
    with pytest.raises(StarkeepError) as raised:
        shop.settings.set_weights(**change)
    assert raised.value.code == "validation_error"
    assert shop.settings.weights().revision == 0


def test_a_stale_change_of_policy_is_refused(shop):
    shop.settings.set_policy(max_writes=5, expected_revision=0)
    with pytest.raises(StarkeepError, match="revision 1"):
        shop.settings.set_policy(max_writes=6, expected_revision=0)
