import inspect
from dataclasses import dataclass, field, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from starkeep.domain.startup import value_type

NUMBERS = st.integers(0, 3)
NAMES = st.sampled_from(["item", "count", "notes", "price", "colour"])


def made_by(decorator):
    @decorator
    class Order:
        item: int
        count: int = 1
        notes: list = field(default_factory=list)
        price: int = field(default=0, kw_only=True)

        def __post_init__(self):
            if self.item == 3:
                raise ValueError("sold out")

    return Order


def outcome(kind, in_order, named):
    try:
        return repr(kind(*in_order, **named)).rpartition("Order")[2]
    except (TypeError, ValueError) as error:
        return type(error), str(error).rpartition("Order")[2]


@pytest.mark.parametrize("made_before", [0, 100])
@given(st.lists(NUMBERS, max_size=4), st.dictionaries(NAMES, NUMBERS))
def test_any_call_ends_as_it_would_for_a_dataclass(made_before, in_order, named):
    ours = made_by(value_type)
    for _ in range(made_before):
        ours(1)

    assert outcome(ours, in_order, named) == outcome(made_by(dataclass), in_order, named)


def test_values_compare_by_their_fields_and_show_their_signature():
    kind = made_by(value_type)

    assert kind(1) == replace(kind(2), item=1) != kind(2)
    assert kind(1).notes is not kind(1).notes
    assert list(inspect.signature(kind).parameters) == ["item", "count", "notes", "price"]
