"""The server's refusals, in Chinese."""

import ast
import json

from playwright.sync_api import expect

from tests.dashboard.driving import ROOT


def template(node):
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)


def test_each_translated_refusal_is_one_that_the_server_gives():
    said = {
        template(node)
        for file in (ROOT / "src/starkeep").rglob("*.py")
        if "Error" in (source := file.read_text("utf-8")) or ".error(" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant | ast.JoinedStr)
    }
    table = json.loads((ROOT / "dashboard/src/words/errors.zh.json").read_text("utf-8"))
    # A reader's complaint gets its file's name in front.
    assert [text for text in table if not {text, text.removeprefix("{} ")} & said] == []


def test_a_refusal_is_given_in_chinese_with_its_particulars(open_app, tmp_path):
    page, missing = open_app("#/welcome", language="zh"), tmp_path / "$& {0} (1).json"
    page.get_by_label("文件或文件夹").fill(str(missing))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(f"{missing} 不存在。")
