import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starkeep.text.cues import fold
from starkeep.text.host_text import strip_host_text
from starkeep.text.prose import is_question, is_small_talk, own_sentences

PIECES = [
    *"<system-reminder> </system-reminder> <starkeep-recall> </starkeep-recall> <doc>".split(),
    *'``` ` " “ ” . 。 ? ： > - # ok 好的 İ [memory-receipt:1] translate:'.split(),
    *[" ", "    ", "\n", "\r\n"],
]
messages = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


def sentences(text):
    return [text[start:stop] for start, stop in own_sentences(text)]


@pytest.mark.parametrize(
    "block",
    [
        '<starkeep-recall receipt="4">\n- Invoices are rounded half-up\n</starkeep-recall>',
        "<starkeep-standing>\n```\nan unclosed fence\n</starkeep-standing>",
        "[memory-receipt:3]\n<memory-framework-context>\nold\n</memory-framework-context>",
        "<memory-framework-recall>old</memory-framework-recall>",
        "<relevant_memories>\nold\n</relevant_memories>",
        "<system-reminder>\nAlways ask first.\n</system-reminder>",
        "<task-notification>\n<status>done</status>\n</task-notification>",
        "<environment_context>\n  <cwd>/shop</cwd>\n</environment_context>",
        "<permissions instructions>\nread-only\n</permissions instructions>",
        "<sandbox_policy>Always ask before writing files</sandbox_policy>",
        "<local-command-stdout>ok</local-command-stdout>",
        "<command-name>/clear</command-name>\n        <command-args></command-args>",
        "# AGENTS.md instructions for /shop\n\n<INSTRUCTIONS>\nNever push.\n</INSTRUCTIONS>",
        "[Request interrupted by user for tool use]",
    ],
)
def test_host_text_is_removed_wherever_it_stands(block):
    assert strip_host_text(block) == ""
    assert strip_host_text(f"{block}\n修一下") == "修一下"
    assert strip_host_text(f"fix it\n\n{block}") == "fix it"
    assert strip_host_text(f"one\n{block}\ntwo") == "one\ntwo"


@pytest.mark.parametrize(
    "text",
    [
        "  nothing special  ",
        "why does <system-reminder> show up?",
        "<system-reminder> tags keep showing up",
        "what is <system-reminder>x</system-reminder> for",
        "strip `<starkeep-recall>x</starkeep-recall>`",
        "```\n<system-reminder>\nx\n</system-reminder>\n```",
        "see:\n\n    <system-reminder>\n    x\n    </system-reminder>",
        "#include <memory>",
        "<memory>512</memory>",
        "I keep seeing [Request interrupted by user]",
    ],
)
def test_a_tag_that_is_mentioned_or_shown_stays(text):
    assert strip_host_text(text) is text


def test_a_mention_does_not_pair_with_a_real_block():
    text = "why <system-reminder> here?\n<system-reminder>\nx\n</system-reminder>"
    assert strip_host_text(text) == "why <system-reminder> here?"


def test_our_block_is_removed_even_if_the_host_cut_it_short():
    assert strip_host_text("fix it\n<starkeep-recall>\n- Invoices are roun") == "fix it"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use v1.2 in a.py. Then stop!", ["Use v1.2 in a.py.", "Then stop!"]),
        ("Pick one, e.g. Redis. Why?", ["Pick one, e.g. Redis.", "Why?"]),
        ("See https://a.io/x?y=1. Done.", ["See https://a.io/x?y=1.", "Done."]),
        ("Run `a. b` first. Go.", ["Run `a. b` first.", "Go."]),
        ('It prints "No. Stop." twice.', ['It prints "No. Stop." twice.']),
        ("先测试。再发布！好吗?好", ["先测试。", "再发布！", "好吗?", "好"]),
        ("- one\r\n2. two\n3、三", ["one", "two", "三"]),
        ("the port of\nstaging is 1", ["the port of\nstaging is 1"]),
        ("[Image #1] what is this", ["what is this"]),
        ("", []),
    ],
)
def test_sentences_split_only_at_their_ends(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "material",
    [
        "```\nAlways ask.\n```",
        "~~~python\nAlways ask.\n~~~",
        "    Always ask.",
        "> Always ask.",
        "<doc>\nAlways ask.\n</doc>",
        "[Sandbox policy] Always ask before writing files",
        "【系统通知】以后都要先问",
        "Background job 12 finished",
        "2026-01-02 10:00:00 never retry",
        'Traceback (most recent call last):\n  File "a.py", line 1\nValueError: never do this',
        "@@ -1,2 +1,2 @@\n-Always ask.\n+Never ask.",
        '{\n  "rule": "Always ask."\n}',
        "Assistant: Always ask.",
    ],
)
def test_pasted_material_is_not_the_persons_own(material):
    assert sentences(f"Look.\n{material}\nFix it.") == ["Look.", "Fix it."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Here's the README:\n\nAlways run make.\n\nNever push.", ["Here's the README:"]),
        ("以下是同事发的邮件：\n记住：周五发版", ["以下是同事发的邮件："]),
        ("Translate this: Be kind. Never lie.", ["Translate this:"]),
        ("# Guide\n\nNever push.\n\nIs this right?", ["Is this right?"]),
        ("Here is the log:\n```\nx\n```\nFix it.", ["Here is the log:", "Fix it."]),
    ],
)
def test_a_pasted_document_is_not_the_persons_own(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "sentence",
    ["port?", "ok so how do i run it", "is it done", "端口是多少", "能不能快点", "你記住了嗎"],
)
def test_questions_need_no_question_mark(sentence):
    assert is_question(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "do not run it",
        "What I want is tabs",
        "when it fails, rerun",
        "没什么问题",
        "不管怎么改都要测试",
    ],
)
def test_a_question_word_alone_makes_no_question(sentence):
    assert not is_question(sentence)


@pytest.mark.parametrize(
    "text",
    ["ok", "thanks!", "OK thanks, go on", "好的", "好的，继续", "你好", "謝謝", "ok继续", "👍"],
)
def test_small_talk(text):
    assert is_small_talk(text)


@pytest.mark.parametrize("text", ["ok use redis", "no", "okra", "继续昨天的", "你好，我叫林岚"])
def test_anything_with_content_is_no_small_talk(text):
    assert not is_small_talk(text)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(messages)
def test_any_text_gives_ordered_spans(text):
    edges = [edge for span in own_sentences(text) for edge in span]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    assert all(sentence and sentence == sentence.strip(" \n") for sentence in sentences(text))
    assert len(fold(text)) == len(text) >= len(strip_host_text(text))
    assert {is_question(text), is_small_talk(text)} <= {True, False}


@pytest.mark.parametrize("unit", ["`", "“", " ", "a,\n", "<system-reminder>\n", "://"])
def test_repetitive_input_takes_linear_time(unit):
    text = unit * (200_000 // len(unit)) + "<`"
    started = time.process_time()
    own_sentences(strip_host_text(text))
    assert time.process_time() - started < 3
