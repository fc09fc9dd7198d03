"""Logging in, the app's files, and the routes that only the dashboard needs."""

import json
import signal
import subprocess
import sys
from datetime import datetime
from itertools import takewhile

import httpx
import pytest

from starkeep import Keep, Message
from starkeep.context.conversations import MESSAGES_A_PAGE
from tests.server.serving import serving
from tests.system.marks import posix_only


def send(link, path, token="", **body):
    url, headers = link.partition("/#")[0] + path, {"Authorization": f"Bearer {token or '-'}"}
    return httpx.post(url, json=body, headers=headers, trust_env=False)


def log_in(link):
    return send(link, "/login", code=link.partition("#login=")[2])


def test_a_link_works_once_and_opens_only_the_admin_channel(keep):
    with serving(keep.home) as server:
        link = server.login_link("/shop")
        assert send(link, "/login", code="é").status_code == 403
        assert send(link, "/v1/admin/stats", link.partition("=")[2]).status_code == 403
        token = log_in(link).json()["token"]
        assert log_in(link).status_code == 403
        assert send(link, "/v1/admin/stats", token).is_success
        assert send(link, "/v1/host/workspaces/get", token, workspace="/shop").status_code == 403
    with serving(keep.home) as restarted:
        assert send(restarted.url, "/v1/admin/stats", token).status_code == 403


@posix_only
def test_a_second_home_takes_another_port_and_refuses_the_first_ones_token(keep, shop, tmp_path):
    with Keep.open(tmp_path / "other") as other, serving(other.home) as first:
        other.workspace(shop.path).remember("Payroll runs on the 25th")
        command = ["-m", "starkeep", "ui", "--no-open", "--json", "--port", str(first.port)]
        with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE) as ui:
            try:
                printed = b"".join(takewhile(b"}\n".__ne__, ui.stdout)) + b"}"
                link = json.loads(printed)["link"]
                assert not link.startswith(first.url)
                firsts = log_in(first.login_link(shop.path)).json()["token"]
                assert send(link, "/v1/admin/stats", firsts).status_code == 403
                own = log_in(link).json()["token"]
                assert send(link, "/v1/admin/stats", own).json()["memories"] == 0
            finally:
                ui.send_signal(signal.SIGINT)
        assert ui.returncode == 0


def test_ui_prints_its_link_and_gives_it_to_the_browser(shop, tmp_path, monkeypatch):
    (tmp_path / "browser.py").write_text("import sys; print('opened', sys.argv[1])")
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" "{tmp_path / "browser.py"}" %s')
    command = [sys.executable, "-m", "starkeep", "ui", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=shop.path) as ui:
        try:
            link = ui.stdout.readline().strip()
            assert next(line for line in ui.stdout if "opened" in line).split() == ["opened", link]
            assert log_in(link).json()["folder"] == shop.path
        finally:
            ui.terminate()


def test_only_the_built_files_are_served_under_a_strict_policy(client, tmp_path, monkeypatch):
    monkeypatch.setenv("STARKEEP_DASHBOARD", str(tmp_path / "app"))
    assert client.outcome("GET", "/") == (404, "not_found")
    (tmp_path / "app/assets").mkdir(parents=True)
    for name in ("index.html", "assets/main.js", "beside.js"):
        (tmp_path / "app" / name).write_text(name)
    for path, kind in (("/", "text/html"), ("/assets/main.js", "text/javascript")):
        with client.open("GET", path) as response:
            assert response.headers["content-type"].startswith(kind)
            policy = response.headers["content-security-policy"]
            assert policy.startswith("default-src 'none'")
            assert "unsafe" not in policy
    for path in ("/assets/../beside.js", "/assets/..%2Fbeside.js", "/assets/..", "/assets/%00"):
        assert client.outcome("GET", path)[0] == 404


@pytest.mark.parametrize("sealed", [False, True])
def test_the_quick_counts_agree_with_the_totals(client, keep, shop, blog, sealed):
    shop.record([Message("1", "monday", "user", "Why is checkout slow?")])
    shop.remember("Refunds are in cents")
    shop.remember("For the blog alone", scope="selected", targets=[blog.create()])
    shop.forget(shop.remember("Soon gone").id)
    blog.remember("My editor is Helix", scope="global")
    blog.remember("For the shop alone", scope="selected", targets=[shop.id])
    shop.seal(sealed)
    for place, where in (
        (keep, {}),
        (shop, {"workspace": shop.id}),
        (blog, {"workspace": blog.id}),
    ):
        counts, totals = client.post("admin/overview/counts", **where), place.stats()
        assert (counts["memories"], counts["messages"]) == (totals.memories, totals.messages)


def test_pages_hold_every_message_and_a_message_leads_to_its_page(post, shop):
    count = 2 * MESSAGES_A_PAGE + 1
    time = datetime(2026, 1, 1)
    shop.record(Message(str(n), "long", "user", f"Order {n}", time) for n in range(count))
    pages = [post("admin/conversations/read", session="long", page=n) for n in (1, 2, 3)]
    said = [(page["page"], one["message"]) for page in pages for one in page["said"]]
    assert [message["text"] for _, message in said] == [f"Order {n}" for n in range(count)]
    for page, message in said[MESSAGES_A_PAGE - 1 : MESSAGES_A_PAGE + 1]:
        assert post("admin/conversations/read", message=message["id"])["page"] == page


def test_another_workspaces_words_are_neither_read_nor_found(client, shop, blog):
    shop.record([Message("1", "monday", "user", "Remember: my editor is Helix")])
    [memory] = blog.memories() if blog.create() else []
    body = {"workspace": blog.id, "message": memory.quotes[0].message}
    assert client.outcome("POST", "/v1/admin/conversations/read", body) == (404, "not_found")
    for place, count in ((shop, 1), (blog, 0)):
        found = client.post("admin/conversations/search", workspace=place.id, query="Helix")
        assert len(found["hits"]) == count


@pytest.mark.parametrize(("start", "stop"), [(3, 3), (5, 2), (0, 99)])
def test_a_selection_outside_the_message_is_refused(client, shop, start, stop):
    shop.record([Message("1", "monday", "user", "Checkout is slow")])
    body = {"workspace": shop.id, "id": shop.search("checkout")[0].id, "start": start, "stop": stop}
    assert client.outcome("POST", "/v1/admin/conversations/remember", body) == (400, "invalid")
    assert shop.memories() == []


def test_many_memories_do_not_crowd_a_message_out_of_its_search(post, shop):
    shop.record([Message("1", "monday", "user", "The courier was late again")])
    for hour in range(4):
        shop.remember(f"Courier number {hour} comes at {hour + 1}", tags=["courier"])
    found = post("admin/conversations/search", query="courier", limit=2)
    assert [hit["text"] for hit in found["hits"]] == ["The courier was late again"]
