import json
import re
from dataclasses import fields
from itertools import repeat
from pathlib import Path

from starkeep.api.workspace import Workspace
from starkeep.domain import errors
from starkeep.domain.policy import Policy
from starkeep.domain.weights import Weights
from starkeep.server.app import App
from starkeep.server.errors import STATUSES
from starkeep.server.guard import MAX_BODY_BYTES
from starkeep.server.tokens import CHANNELS

DESCRIPTION = App().openapi()
SCHEMAS = DESCRIPTION["components"]["schemas"]
ROUTES = {(m.upper(), path): r for path, ms in DESCRIPTION["paths"].items() for m, r in ms.items()}
DOCS = (Path(__file__).parents[2] / "docs" / "http.md").read_text(encoding="utf-8")
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3
REMEMBER = "/v1/admin/memories/remember"


def test_the_docs_list_exactly_the_routes():
    assert set(re.findall(r"`(GET|POST) (/\S+?)`", DOCS)) == {*ROUTES, ("GET", "/openapi.json")}


def test_every_error_has_a_documented_status():
    kinds = [kind for kind in vars(errors).values() if isinstance(kind, type)]
    assert errors.NotFoundError in kinds
    for kind in kinds:
        assert re.search(rf"\| {STATUSES[kind.code]} \|.*`{kind.code}`", DOCS), kind


def test_the_description_is_whole():
    named = re.findall(r'"#/components/schemas/(\w+)"', json.dumps(DESCRIPTION))
    assert set(named) == set(SCHEMAS)
    assert len({route["operationId"] for route in ROUTES.values()}) == len(ROUTES)
    assert "pinned" in SCHEMAS["Memory"]["required"]
    assert set(SCHEMAS["NewMemory"]["required"]) == {"workspace", "text"}
    for record, change in ((Policy, "PolicyChange"), (Weights, "WeightChange")):
        assert {f.name for f in fields(record)} - set(SCHEMAS[change]["properties"]) == {"revision"}


def test_each_route_opens_only_to_its_own_channel(client):
    for method, path in ROUTES.keys() - {("GET", "/health"), ("POST", "/login")}:
        for channel in {*CHANNELS} - {path.split("/")[2]}:
            other = {"Authorization": f"Bearer {client.tokens[channel]}"}
            assert client.outcome(method, path, {}, other) == (403, "forbidden"), path
        for unknown in ("", "Bearer ", "Bearer é", f"Basic {client.tokens['admin']}"):
            outcome = client.outcome(method, path, {}, {"Authorization": unknown})
            assert outcome == (403, "identity_required"), path


def test_what_only_the_owner_may_do_is_on_no_other_channel():
    paths = [path for _, path in ROUTES if not path.startswith("/v1/admin/")]
    for_model = {path.removeprefix("/v1/model/") for path in paths if "/model/" in path}
    assert for_model == {"tools", "call", "dsh/call"}
    subjects = {path.split("/")[3] for path in paths if "/host/" in path}
    assert subjects == set("turn context record sessions workspaces broadcasts dsh".split())
    assert [path for path in paths if "/workspaces/" in path] == ["/v1/host/workspaces/get"]


def test_foreign_hosts_and_origins_are_refused(client):
    port = client.port
    hosts = [f"shop.example:{port}", f"127.0.0.1.example:{port}", "127.0.0.1", ""]
    origins = ["null", "", "https://shop.example", f"http://127.0.0.1:{port + 1}"]
    for header in [{"Host": host} for host in hosts] + [{"Origin": o} for o in origins]:
        for method, path in [*ROUTES, ("GET", "/openapi.json"), ("OPTIONS", REMEMBER)]:
            assert client.outcome(method, path, {}, header) == (403, "forbidden"), header
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}", "Authorization": ""}
    with client.open("GET", "/health", None, own) as response:
        assert json.load(response) == {"ok": True}
        assert "access-control" not in str(response.headers).lower()
    assert client.outcome("GET", "/openapi.json", None, own) == (200, "")


def test_an_oversized_body_is_refused_before_it_is_read(client, post):
    announced = {"Content-Length": str(MAX_BODY_BYTES + 1)}
    assert client.outcome("POST", REMEMBER, b"", announced) == (413, "too_large")
    chunks = repeat(b" " * 2**20, MAX_BODY_BYTES // 2**20 + 1)
    assert client.outcome("POST", REMEMBER, chunks) == (413, "too_large")
    output = {"id": "m1", "speaker": "tool", "text": "构建 ok\n" * 150_000}
    assert post("host/record", session="s", messages=[output])["messages"] == 1


def test_bad_requests_get_one_shape_of_error_and_change_nothing(client, shop):
    good = {"workspace": shop.path, "text": "Refunds are in cents"}
    for body, expected in [
        (b"{", (400, "invalid")),
        (b'{"text": "\xff"}', (400, "invalid")),
        (b"[" * 100_000, (400, "invalid")),
        (b"", (422, "validation_error")),
        (good | {"pinned": True}, (422, "validation_error")),
        (good | {"pin": "yes"}, (422, "validation_error")),
        (good | {"weight": float("nan")}, (422, "validation_error")),
        (good | {"kind": "poem"}, (400, "invalid")),
        (good | {"workspace": "."}, (404, "not_found")),
    ]:
        assert client.outcome("POST", REMEMBER, body) == expected
    assert client.outcome("GET", REMEMBER) == (404, "unknown_operation")
    assert client.outcome("POST", "/v1/admin/nothing", {}) == (404, "unknown_operation")
    assert shop.stored() is None


def test_an_error_does_not_echo_a_secret(client, shop):
    for extra in ({"kind": SECRET}, {"weight": SECRET}, {SECRET: 1}):
        with client.open("POST", REMEMBER, {"workspace": shop.path, "text": "x"} | extra) as answer:
            assert answer.status in (400, 422)
            assert SECRET not in answer.read().decode()


def test_a_crash_shows_and_logs_no_text(client, shop, monkeypatch, caplog):
    monkeypatch.setattr(Workspace, "remember", lambda _, text: int(text))
    with client.open("POST", REMEMBER, {"workspace": shop.path, "text": "payroll"}) as response:
        shown = response.read().decode()
    assert (response.status, json.loads(shown)["error"]["code"]) == (500, "error")
    assert "ValueError" in caplog.text
    assert "ValueError" not in shown
    assert "payroll" not in shown + caplog.text


def test_half_an_emoji_costs_no_message(post, shop):
    post("host/turn", session="s", message_id="m1", prompt="Refunds 😀 are in cents \ud83d")
    assert shop.search("refunds")[0].text == "Refunds 😀 are in cents ?"


def _sample(schema, text):
    if "$ref" in schema:
        properties = SCHEMAS[schema["$ref"].rpartition("/")[2]]["properties"]
        return {name: _sample(value, text) for name, value in properties.items()}
    if "anyOf" in schema:
        return _sample(schema["anyOf"][0], text)
    if "items" in schema:
        return [_sample(schema["items"], text)]
    return {"integer": 2**53 - 1, "number": 1e308, "boolean": True}.get(schema.get("type"), text)


def test_odd_values_never_crash_a_route(client, shop):
    shop.remember("Refunds are in cents")
    crashes = set()
    for (method, path), route in ROUTES.items():
        for text in ("\ud800", "\0", "", "/" + "长" * 5000) if method == "POST" else ():
            schema = route["requestBody"]["content"]["application/json"]["schema"]
            whole = _sample(schema, text)
            required = SCHEMAS[schema["$ref"].rpartition("/")[2]].get("required", [])
            least = {name: whole[name] for name in required}
            here = {"workspace": shop.path} if "workspace" in whole else {}
            for body in (least, least | here, whole | here):
                if client.outcome(method, path, body)[0] >= 500:
                    crashes.add((path, text[:2]))
    assert not crashes
