import pytest

from tests.support import chat


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("question", "answer", "is_secret"),
    [
        ("What is the database password?", "hunter2", True),
        ("Please paste your API key.", "it's `hunter2`", True),
        ("密码是多少？", "是 hunter2", True),
        ("What is the password policy?", "hunter2", False),
        ("Which branch?", "hunter2", False),
        ("What is the database password?", "ask the hunter2 team", False),
    ],
)
def test_a_bare_answer_is_redacted_by_its_question(
    keep, shop, question, answer, is_secret, together
):
    said = chat("s1", ("assistant", question), answer)
    for batch in [said] if together else [said[:1], said[1:]]:
        shop.record(batch)
    assert ("hunter2" not in "".join(keep.export())) == is_secret
    assert shop.record(said).skipped == 2
