import json
import tempfile
from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from starkeep import Keep, Message
from starkeep.domain.errors import InvalidInputError
from tests.store.support import claude_log, exported, save_export
from tests.support import NOW, chat, texts

DAY = timedelta(days=1)
MARKUP = st.lists(
    st.sampled_from(
        [
            *"#>*_`~|[]()!<&\\-+=:. \n\r\t\x1b\u2028", "```", "~~~", "1. ", "---", "    ",
            "<script>", "![a](b)", "<!--", "&amp;", "https://a.b", "www.a.b", "a@b.c",
            "[a]: b", "中文",
        ]
    ),
    max_size=10,
).map("".join)  # fmt: skip
TEXT = st.one_of(MARKUP, st.text(max_size=30)).map(lambda text: f"{text}x{text}")


@pytest.fixture
def filled(keep, shop, blog):
    shop.record(chat("monday", "Remember that walruses eat clams", ("tool", "12 passed")))
    shop.record(chat("friday", "penguins waddle", start=NOW + 4 * DAY))
    shop.remember("Rotate logs", kind="todo", tags=["Ops"], now=NOW + 2 * DAY)
    shop.forget(shop.remember("Otters float", tags=["ops"], now=NOW + 2 * DAY).id)
    shop.tasks.new("Ship refunds", constraints=["Never round"], now=NOW + 3 * DAY)
    blog.remember("Answer in Chinese", scope="global", layer="core", now=NOW + 9 * DAY)


def contents(keep, **filters):
    records = exported(keep, **filters)
    return sorted(r.get("text") or r["title"] for r in records if "text" in r or "title" in r)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"only": ["tasks"]}, ["Ship refunds"]),
        ({"session": "friday"}, ["penguins waddle"]),
        ({"tags": ["OPS"]}, ["Otters float", "Rotate logs"]),
        ({"tags": ["ops"], "status": "active"}, ["Rotate logs"]),
        ({"layer": "core"}, ["Answer in Chinese"]),
        ({"scope": "global", "only": ["memories", "tasks"]}, ["Answer in Chinese", "Ship refunds"]),
        ({"since": NOW + 3 * DAY, "before": NOW + 9 * DAY}, ["Ship refunds", "penguins waddle"]),
        ({"before": NOW + DAY, "only": "memories"}, ["walruses eat clams"]),
    ],
)
def test_a_filtered_export_holds_just_that_and_can_be_imported(
    keep, filled, tmp_path, filters, expected
):
    assert contents(keep, **filters) == expected
    with Keep.open(tmp_path / "other") as other:
        other.import_files(save_export(keep, tmp_path / "part.jsonl", **filters))
        assert contents(other) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"only": ["links"]},
        {"format": "pdf"},
        {"since": "soon"},
        {"since": NOW, "before": NOW - DAY},
    ],
)
def test_a_bad_option_is_refused_before_a_line_is_written(keep, options):
    with pytest.raises(InvalidInputError):
        keep.export(**options)


def test_markdown_shows_what_is_current_and_nothing_forgotten(keep, shop, filled):
    page = "".join(keep.export(format="markdown"))
    for text in ("Rotate logs", "Never round", "penguins waddle", "Answer in Chinese", "walruses"):
        assert text in page
    shop.forget(shop.search("walruses")[0].id)
    page = "".join(keep.export(format="markdown", workspace=shop))
    assert [text for text in ("Otters", "walruses", "12 passed", "blog") if text in page] == []


def structure(page):
    blocks = MarkdownIt("js-default", {"html": True}).parse(page)
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    shown = " ".join(token.content for token in tokens if token.type in ("text", "fence"))
    quoting = ("text", "fence", "inline", "paragraph", "blockquote")
    return [t.type for t in tokens if not t.type.startswith(quoting)], " ".join(shown.split())


def page_with(text):
    with tempfile.TemporaryDirectory() as folder, Keep.open(Path(folder, "home")) as keep:
        shop = keep.workspace(folder)
        shop.record([Message("1", text, text, text, NOW)])
        shop.rename(text)
        one = shop.remember(text, title=text, tags=["y" + text[:20]], scope="workspace")
        shop.link(one.id, shop.remember("y", scope="workspace").id, kind=text[:30])
        shop.tasks.new(text, goal=text, constraints=[text])
        return "".join(keep.export(format="markdown"))


@cache
def plain_structure():
    return structure(page_with("x"))[0]


@settings(max_examples=40)
@given(MARKUP)
def test_stored_text_stays_text_in_markdown(markup):
    text = f"{markup}x{markup}"
    kinds, shown = structure(page := page_with(text))
    assert kinds == plain_structure()
    assert "\x1b" not in page
    if text.isprintable():
        assert shown.count(" ".join(text.split())) >= 6


@st.composite
def lives(draw):
    """What the owner does, as names of methods with the text and the choice that each needs."""
    names = ["say", "save", "edit", "correct", "forget", "link", "plan", "ask", "erase", "archive"]
    return draw(st.lists(st.tuples(st.sampled_from(names), TEXT, st.integers(0, 99)), max_size=14))


def live(homes, step, name, text, number):
    shop, now = homes[number % 2], NOW + step * DAY
    scope = ("workspace", "global")[number % 5 == 0]
    current = shop.memories() or [shop.remember("Otters float", now=now)]
    one, other = (current[n % len(current)].id for n in (number, number // 7))
    said = Message(str(step), f"s{number % 3}", ("user", "tool", "Ada")[number % 3], text, now)
    {
        "say": lambda: shop.record([said, *chat(f"c{step}", f"Remember that {text} matters")]),
        "save": lambda: shop.remember(
            text, tags=[text[:9]], scope=scope, valid_to=now + DAY, now=now
        ),
        "edit": lambda: shop.edit(one, text=text, pin=bool(number % 2), now=now),
        "correct": lambda: shop.remember(text, replaces=one, now=now),
        "forget": lambda: shop.forget(one, now=now),
        "archive": lambda: shop.archive(one, now=now),
        "erase": lambda: shop.erase(one),
        "link": lambda: one != other and shop.link(one, other, kind=text[:9]),
        "plan": lambda: shop.tasks.bind(shop.tasks.new(text, goal=text, now=now).id, f"s{step}"),
        "ask": lambda: shop.session(f"s{number % 3}").context(text, now=now),
    }[name]()


@settings(max_examples=25)
@given(lives())
def test_any_store_survives_a_round_trip(life):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Keep.open(folder / "first") as keep, Keep.open(folder / "second") as other:
            homes = [keep.workspace(folder / project) for project in ("shop", "blog")]
            for step, action in enumerate(life):
                live(homes, step, *action)
            file = save_export(keep, folder / "export.jsonl")
            other.import_files(file)
            assert exported(other) == exported(keep)
            assert (other.import_files(file).added, exported(other)) == (0, exported(keep))


def test_a_forgotten_fact_returns_by_no_road_but_saving_it_again(keep, shop, tmp_path):
    log = claude_log(tmp_path / "log.jsonl", shop.path, ["Remember that walruses eat clams"])
    keep.import_files(log)
    old = save_export(keep, tmp_path / "old.jsonl")
    shop.forget(shop.memories()[0].id)
    assert keep.import_files(old).reasons["forgotten here"] == 1
    keep.import_files(log)
    keep.import_files(
        claude_log(tmp_path / "fork.jsonl", shop.path, ["Remember that walruses eat clams"], "s2")
    )
    keep.reindex()
    assert shop.search("walruses clams") == []
    shop.remember("walruses eat clams")
    assert texts(shop.search("walruses clams")) == ["walruses eat clams"]


def test_every_field_of_the_format_is_documented(keep, filled):
    docs = (Path(__file__).parents[2] / "docs" / "export.md").read_text("utf-8")
    fields = {name for line in keep.export() for name in json.loads(line)}
    assert sorted(name for name in fields if f"`{name}`" not in docs) == []
