import pytest

from starkeep.text.personal import holds_everywhere, self_description_kind


@pytest.mark.parametrize("text", ["my editor is zed", "我的编辑器是 zed", "my name is ming"])
def test_a_name_may_end_like_a_participle(text):
    assert self_description_kind(text)


@pytest.mark.parametrize("text", ["my editor is crashing", "my terminal is red"])
def test_a_passing_state_describes_nobody(text):
    assert not self_description_kind(text)


def test_a_change_of_ones_own_tool_holds_everywhere():
    assert holds_everywhere("I switched my editor to Neovim")
    assert not holds_everywhere("I switched my editor to Neovim for this project")
