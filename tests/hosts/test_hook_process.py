"""The hook as a host runs it. `run_hook` checks the status and the output of every call."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from starkeep import Keep
from starkeep.hosts import health
from starkeep.hosts.hook import LIMIT_VARIABLE
from starkeep.store.schema import STORE_FILE
from tests.hosts.hook_support import HOOK, environment, run_hook, stored

PROMPT = "rename the config loader"
# Soon reached, yet with time for a busy machine to note the failure.
SHORT_LIMIT = "3"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def event(tmp_path):
    def payload(prompt=PROMPT, session="s1", name="UserPromptSubmit", cwd=tmp_path / "shop"):
        return {"session_id": session, "hook_event_name": name, "cwd": str(cwd), "prompt": prompt}

    return payload


def failures(home, host="claude-code"):
    return [failure.code for failure in health.read(home)[host].failures]


def test_a_broken_store_is_left_alone_noted_and_mentioned_once(home, event):
    home.mkdir()
    (home / STORE_FILE).write_bytes(junk := random.Random(0).randbytes(8192))
    first, *later = [run_hook(event()) for _ in range(50)]

    assert "starkeep doctor" in first["systemMessage"]
    assert later == [{}] * 49
    assert (home / STORE_FILE).read_bytes() == junk
    assert failures(home) == ["store_damaged"] * 50
    assert not any(b"config loader" in note.read_bytes() for note in home.glob("health/*"))

    (home / STORE_FILE).unlink()
    run_hook(event())
    assert failures(home) == []
    assert health.read(home)["claude-code"].last_capture


def test_a_locked_store_is_given_up_on(keep, home, event):
    with keep.library.db.writing():
        assert "systemMessage" in run_hook(event(), **{LIMIT_VARIABLE: SHORT_LIMIT})

    assert failures(home) in (["store_unavailable"], ["timeout"])


def test_a_home_that_cannot_be_written_is_mentioned_once(tmp_path, event):
    (tmp_path / "file").touch()
    arguments = ["codex", "--home", str(tmp_path / "file" / "home")]
    first, second = (run_hook(event(), arguments, TMPDIR=str(tmp_path)) for _ in range(2))

    assert "Cannot create a store" in first["systemMessage"]
    assert second == {}


@pytest.mark.parametrize("stdin", [b"", b'{"prompt": "rena', b"[]", b"\xff\0", b'{"session_id":1}'])
def test_bad_input_is_noted(home, stdin):
    assert run_hook(stdin) == {}
    assert failures(home) == ["bad_input"]


@pytest.mark.parametrize(
    ("arguments", "host"),
    [([], "unknown"), (["cursor"], "unknown"), (["codex", "--home"], "codex")],
)
def test_bad_arguments_are_noted(home, event, arguments, host):
    assert "starkeep hook" in run_hook(event(), arguments)["systemMessage"]
    assert failures(home, host) == ["bad_arguments"]


@pytest.mark.parametrize("is_whole", [True, False])
def test_stdin_that_is_never_closed_does_not_hold_it(home, event, is_whole):
    variables = environment() if is_whole else environment(**{LIMIT_VARIABLE: SHORT_LIMIT})
    process = subprocess.Popen([*HOOK, "claude-code"], stdin=subprocess.PIPE, env=variables)
    with closing(process.stdin) as stdin:
        stdin.write(json.dumps(event()).encode()[: None if is_whole else 30])
        stdin.flush()
        assert process.wait(100) == 0

    assert failures(home) == ([] if is_whole else ["timeout"])


@pytest.mark.parametrize(
    ("numpy", "code"),
    [
        ("print('noise'); raise ImportError('no BLAS')", "ImportError"),
        ("raise SystemExit(2)", "SystemExit"),
        ("import time; time.sleep(600)", "timeout"),
    ],
)
def test_a_library_that_fails_or_hangs_is_survived(tmp_path, home, event, numpy, code):
    (tmp_path / "numpy.py").write_text(numpy)
    limit = {LIMIT_VARIABLE: SHORT_LIMIT} if code == "timeout" else {}

    assert "systemMessage" in run_hook(event(), PYTHONPATH=str(tmp_path), **limit)
    assert failures(home) == [code]


def test_a_library_that_holds_the_interpreter_is_survived(tmp_path, home, event):
    (tmp_path / "numpy.py").write_text("import re; re.match('(a+)+b', 'a' * 99)")
    run_hook(event(), PYTHONPATH=str(tmp_path), **{LIMIT_VARIABLE: SHORT_LIMIT})

    # Windows can end it, but not interrupt it.
    assert os.name == "nt" or failures(home) == ["timeout"]


@pytest.mark.parametrize("module", ["starkeep.api.keep", "starkeep.hosts.hook"])
def test_a_broken_module_of_our_own_is_survived(tmp_path, home, event, module):
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules[{module!r}] = None")
    run_hook(event(), PYTHONPATH=str(tmp_path))

    assert [f.code for each in health.read(home).values() for f in each.failures] == [
        "ModuleNotFoundError"
    ]


def test_a_projects_own_packages_are_not_imported(tmp_path, home, event):
    for name in ("starkeep", "numpy", "json"):
        (tmp_path / "shop" / name).mkdir(parents=True)
        (tmp_path / "shop" / name / "__init__.py").write_text("raise SystemExit(2)")
    run_hook(event(), cwd=tmp_path / "shop")

    assert failures(home) == []


def test_a_prompt_loads_nothing_heavy(event):
    done = subprocess.run(
        [sys.executable, "-v", "-c", "import starkeep.hosts.hook_handling, starkeep.cli"],
        capture_output=True,
        text=True,
        env=environment(),
    )
    for name in ("typer", "rich", "pydantic", "httpx", "mcp", "tempfile"):
        assert f"import '{name}'" not in done.stderr
    assert "import 'numpy'" in done.stderr


def test_a_legacy_code_page_damages_nothing(tmp_path, keep, event):
    text, folder = "记住：发布前通知 Đà Nẵng 团队 🚀", tmp_path / "我的 项目"
    folder.mkdir()
    legacy = {"PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}
    run_hook(event(text, cwd=folder), cwd=folder, **legacy)
    answer = run_hook(event("发布前要通知哪个团队？", "s2", cwd=folder), cwd=folder, **legacy)

    assert stored(keep.workspace(folder), "s1")[0].text == text
    assert keep.workspace(folder).search("发布")
    assert "Đà Nẵng 团队 🚀" in answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("kills", [False, True])
def test_hooks_and_commands_write_together_and_leave_nothing_running(tmp_path, home, event, kills):
    (tmp_path / "shop").mkdir()

    def write(writer):
        facts = [f"widget{writer}x{n} weighs {n} grams" for n in range(3 if kills else 25)]
        for fact in facts:
            hook = writer % 4 != 0
            command = [*HOOK, "codex"] if hook else [*HOOK[:-1], "remember", fact]
            stdin = json.dumps(event(f"Remember that {fact}", f"s{writer}")).encode()
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            with subprocess.Popen(
                command, cwd=tmp_path / "shop", env=environment(), start_new_session=True, **pipes
            ) as process:
                if kills and writer == 1 and fact == facts[-1]:
                    process.stdin.write(stdin)
                    process.stdin.flush()
                    process.stdout.read(1)
                    process.kill()
                    return facts[:-1]
                assert (process.communicate(stdin)[1], process.returncode) == (b"", 0)
            if os.name != "nt":
                with pytest.raises(ProcessLookupError):
                    os.killpg(process.pid, 0)
        return facts

    with ThreadPoolExecutor(8) as pool:
        acknowledged = [fact for facts in pool.map(write, range(8)) for fact in facts]

    assert failures(home, "codex") == []
    with Keep.open(home) as keep:
        shop = keep.workspace(tmp_path / "shop")
        assert all(fact in shop.search(fact)[0].text.lower() for fact in acknowledged)
        assert kills or len(shop.memories()) == 200
        assert shop.remember("The next save works").created
        assert keep.problems() == []
