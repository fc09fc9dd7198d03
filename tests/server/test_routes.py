import json
from concurrent.futures import ThreadPoolExecutor

from starkeep.api.tools.definitions import INSTRUCTION, definitions
from starkeep.domain.plain import to_plain

CHAT = "周一/退款?#1"
SAID = "Refunds are stored in cents in the ledger table"


def test_what_is_said_in_one_session_is_given_to_the_next_once(post, blog):
    post("host/record", session=CHAT, messages=[{"id": "m1", "speaker": "user", "text": SAID}])
    post("host/sessions/describe", session=CHAT, host="dsh", files=["ledger.py"])
    turn = {"session": "b", "message_id": "m1", "prompt": "how are refunds stored in the ledger?"}
    context = post("host/turn", **turn)
    assert SAID in context["text"]
    assert post("host/turn", **turn) == context
    assert post("host/turn", workspace=blog.path, **turn)["text"] == ""
    assert [r["id"] for r in post("admin/sessions/receipts", session="b")] == [context["receipt"]]
    assert ["ledger.py"] in [session["files"] for session in post("admin/sessions/recent")]
    assert SAID in post("admin/preview", prompt=turn["prompt"])["text"]


def test_the_model_gets_its_tools_and_their_refusals(client, post, shop):
    with client.open("GET", "/v1/model/tools") as response:
        assert json.load(response) == {"instruction": INSTRUCTION, "tools": definitions()}
    memory = shop.remember(SAID)
    found = post("model/call", session=CHAT, tool="starkeep_search", arguments={"query": "refunds"})
    assert memory.id in str(found)
    assert not post("model/call", session=CHAT, tool="starkeep_search", arguments=[1])["ok"]
    for answer, status in (("reject", "active"), ("approve", "forgotten")):
        post("model/call", session=CHAT, tool="starkeep_forget", arguments={"id": memory.id})
        post(f"admin/review/{answer}", id=post("admin/review/waiting")["proposals"][0]["id"])
        assert post("admin/show", id=memory.id)["memory"]["status"] == status


def test_a_task_is_carried_through_compaction_a_fork_and_acceptance(client, post, blog):
    task = post(
        "admin/tasks/new", title="Refunds", constraints=["No floats"], acceptance=["Tested"]
    )
    one = {"id": task["id"]}
    post("admin/tasks/bind", session=CHAT, **one)
    post("host/sessions/configure", session=CHAT, window_tokens=128_000)
    post("host/turn", session=CHAT, message_id="m1", prompt="start")
    post("host/sessions/compact", session=CHAT)
    assert "No floats" in post("host/context", session=CHAT)["text"]
    assert post("host/sessions/fork", session=CHAT, name="b")["state"]["parent"] == CHAT
    post("host/sessions/end", session=CHAT)
    post("admin/tasks/unbind", session="b")
    assert post("host/sessions/task", session="b") is None
    assert post("admin/tasks/update", failed=["Rounding"], **one)["failed"] == ["Rounding"]
    stale = {"workspace": task["workspace_id"], "expected_revision": 1, **one}
    assert client.outcome("POST", "/v1/admin/tasks/checkpoint", stale) == (409, "revision_conflict")
    assert post("admin/tasks/accept", criterion=1, note="Seen", **one)["accepted"]
    assert post("admin/tasks/history", **one)[-1]["task"] == post("admin/tasks/get", **one)
    post("admin/tasks/move", to=blog.path, **one)
    assert post("admin/tasks/list", closed=True) == []


def test_revoking_stops_a_session_and_holds_its_input(post):
    post("host/turn", session=CHAT, message_id="m1", prompt=SAID)
    message = post("admin/search", query="refunds")[0]["id"]
    assert post("admin/messages/read", id=message)["text"] == SAID
    promoted = post("admin/messages/promote", id=message)
    assert post("admin/revoke", id=message)["quarantined"] == [promoted["id"]]
    assert post("host/turn", session=CHAT, message_id="m2", prompt="继续")["stopped"]
    assert [held["text"] for held in post("host/sessions/held", session=CHAT)] == ["继续"]
    post("host/sessions/release", session=CHAT, message_id="m2")
    assert not post("admin/sessions/hand-off", session=CHAT)["state"]["fence"]
    post("host/sessions/go-on", session=CHAT)
    assert post("host/sessions/status", session=CHAT)["state"]["goes_on"]
    assert post("host/sessions/declare-receipts", session="c", receipts=["r_x"])["state"]["fence"]


def test_the_owner_edits_links_merges_and_forgets(post, shop, blog):
    claim = {"subject": "refund", "predicate": "unit", "value": "cent", "valid_from": "2020-01-01"}
    one = post("admin/memories/remember", text=SAID, claims=[claim], tags=["billing"])["id"]
    other = post("admin/memories/remember", text="部署在周五进行")["id"]
    assert post("admin/memories/edit", id=one, scope="global")["tags"] == ["billing"]
    assert blog.search("refunds")[0].id == one
    assert post("admin/memories/pin", id=one)["pinned"]
    assert post("admin/memories/link", source=one, target=other, weight=1)["weight"] == 1
    post("admin/memories/unlink", source=one, target=other)
    for away in ("forget", "archive"):
        assert post(f"admin/{away}", ids=[other]) == post("admin/unforget", ids=[other]) == [other]
    post("admin/memories/edit", id=one, scope="workspace")
    assert post("admin/memories/merge", ids=[one, other])["id"] == one
    assert [m["text"] for m in post("admin/memories/list")] == [shop.memories()[0].text]


def test_settings_are_tried_saved_and_restored(post, shop):
    shop.remember(SAID)
    assert post("admin/policy/set", tool_allowlist=["bash"]) == to_plain(shop.settings.policy())
    assert post("admin/policy/get")["tool_allowlist"] == ["bash"]
    assert post("admin/weights/try", query="refunds", words=80)["draft"][0]["text"] == SAID
    first = post("admin/weights/set", words=70)
    post("admin/weights/set", words=60)
    post("admin/weights/restore", revision=first["revision"])
    assert post("admin/weights/get")["words"] == 70
    assert len(post("admin/weights/history")) >= 3


def test_workspaces_are_named_sealed_switched_and_merged(client, post, shop, blog):
    assert post("host/workspaces/get")["record"] is None
    post("admin/workspaces/rename", name="商店")
    post("admin/workspaces/seal", sealed=True)
    client.post("admin/switch", on=False)
    [listed] = client.post("admin/workspaces/list")
    assert (listed["record"]["name"], listed["record"]["sealed"], listed["on"]) == ("商店", 1, 0)
    client.post("admin/switch", on=True)
    post("admin/workspaces/seal", sealed=False)
    blog.remember(SAID)
    assert (post("admin/stats")["memories"], client.post("admin/stats")["memories"]) == (0, 1)
    post("admin/workspaces/absorb", other=blog.id)
    assert shop.stats().memories == 1


def test_an_export_can_be_imported_and_the_import_undone(client, keep, tmp_path):
    source = tmp_path / "source.jsonl"
    with keep.open(tmp_path / "other") as other:
        other.workspace(tmp_path).remember("退款以分为单位")
        source.write_text("".join(other.export()), encoding="utf-8")
    report = client.post("admin/import", paths=[str(source)])
    with client.open("POST", "/v1/admin/export", {}) as response:
        assert response.read().decode().splitlines(True)[1:] == list(keep.export())[1:]
    assert client.post("admin/undo-import", id=report["id"])["memories"] == 1
    client.post("admin/reindex")
    assert client.post("admin/problems") == []


def test_an_export_takes_filters_and_can_be_markdown(client, post, shop):
    post("host/record", session=CHAT, messages=[{"id": "m1", "speaker": "user", "text": SAID}])
    shop.remember("退款以分为单位", tags=["money"], now="2026-03-04")
    shop.remember("Deploy on Fridays", now="2026-05-04")

    def exported(**body):
        with client.open("POST", "/v1/admin/export", body) as response:
            text = response.read().decode()
        held = [word for word in ("ledger", "退款以分", "Fridays") if word in text]
        return response.headers["content-type"].partition(";")[0], text[0], held

    assert exported(tags=["money"]) == ("application/x-ndjson", "{", ["退款以分"])
    assert exported(format="markdown", session=CHAT) == ("text/markdown", "#", ["ledger"])
    assert exported(only=["memories"], since="2026-04-01")[2] == ["Fridays"]
    assert exported(scope="workspace", status="active", before="2026-04-01")[2] == ["退款以分"]


def test_an_import_takes_an_encoding_and_an_order_of_dates(client, shop, tmp_path):
    (table := tmp_path / "notes.csv").write_text("日期,内容\n01/02/2026,退款以分为单位\n", "gbk")
    client.post("admin/import", paths=[str(table)], encoding="gbk", dates="day-first")
    [memory] = shop.memories()
    assert (memory.text, memory.created_at.astimezone().month) == ("退款以分为单位", 2)


def test_a_write_that_waits_for_the_lock_holds_up_no_other_request(client, post, keep, shop):
    shop.remember(SAID)
    with ThreadPoolExecutor() as pool:
        with keep.library.db.writing():
            waiting = pool.submit(post, "admin/memories/remember", text="Deploy on Fridays")
            for _ in range(10):
                assert len(post("admin/memories/list")) == 1
            assert not waiting.done()
        assert waiting.result()["created"]


def test_erasing_is_previewed_and_never_the_default(client, post, shop):
    texts = (SAID, "Payroll runs on the 25th", "部署在周五进行")
    first, *_ = (shop.remember(text) for text in texts)
    unsure = {"workspace": shop.path, "ids": [first.id]}
    assert client.outcome("POST", "/v1/admin/erase/records", unsure) == (422, "validation_error")
    for preview, left in ((True, 3), (False, 1)):
        assert post("admin/erase/records", ids=[first.id], preview=preview)["records"]
        assert client.post("admin/erase/text", text=texts[1], preview=preview)["records"]
        assert len(shop.memories()) == left
    for preview, left in ((True, 1), (False, 0)):
        post("admin/erase/workspace", preview=preview)
        assert client.post("admin/stats")["memories"] == left
    assert not client.post("admin/erase/finish")["pending"]
