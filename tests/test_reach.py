"""Whatever happens, a session is shown what is in its reach, and nothing else."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from starkeep import Keep, Message
from starkeep.domain.plain import to_json

HOMES = ("shop", "blog", "lab")
MARKER = re.compile(r"zq[a-z]{2}vex")
TOPIC = "harvest"
picks = st.integers(0, 30)
scopes = st.sampled_from(["session", "task", "workspace", "selected", "global"])


@dataclass
class Fact:
    """The model of one memory, which shares no code with the product."""

    id: str
    marker: str
    home: str
    scope: str
    target: str = ""
    live: bool = True
    message: str = ""


@dataclass
class Chat:
    home: str
    name: str
    bound: bool = False


class Reach(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.keep = Keep.open(Path(self.folder.name, "home"))
        self.spaces, self.tasks = {}, {}
        for home in HOMES:
            Path(self.folder.name, home).mkdir()
            space = self.spaces[home] = self.keep.workspace(Path(self.folder.name, home))
            space.settings.set_policy(max_tool_calls=50, max_writes=20, evidence_bytes=256_000)
            self.tasks[home] = space.tasks.new("Chores").id
        self.chats = [Chat("shop", "a"), Chat("shop", "b"), Chat("blog", "a"), Chat("lab", "c")]
        self.facts, self.sealed, self.count = [], set(), 0

    def teardown(self):
        self.keep.close()
        self.folder.cleanup()

    def number(self):
        self.count += 1
        return self.count

    def marker(self):
        return "zq" + "".join(chr(97 + digit) for digit in divmod(len(self.facts), 26)) + "vex"

    def session(self, chat):
        return self.spaces[chat.home].session(chat.name)

    def sees(self, chat, fact):
        at_home = chat.home == fact.home
        shares = at_home or not {chat.home, fact.home} & self.sealed
        by_scope = {
            "session": at_home and chat.name == fact.target,
            "task": at_home and chat.bound,
            "workspace": at_home,
            "selected": shares and chat.home == fact.target,
            "global": shares,
        }
        return fact.live and by_scope[fact.scope]

    def placed(self, chat, scope, pick):
        """The scope as the model holds it, and as the API takes it."""
        if chat.home in self.sealed and scope in ("global", "selected"):
            scope = "workspace"
        target = {"session": chat.name, "selected": HOMES[pick % 3]}.get(scope, "")
        ids = {"session": [target], "task": [self.tasks[chat.home]]}
        targets = [self.spaces[target].id] if scope == "selected" else ids.get(scope, [])
        return scope, target, {"scope": scope, "targets": targets}

    def chat(self, pick):
        return self.chats[pick % len(self.chats)]

    def managed(self):
        """Those that the owner can reach from their own workspace."""
        return [f for f in self.facts if f.live and (f.scope != "selected" or f.target == f.home)]

    def fact(self, pick):
        return self.managed()[pick % len(self.managed())]

    def record(self, chat, speaker, text):
        self.spaces[chat.home].record([Message(str(self.number()), chat.name, speaker, text)])

    @initialize()
    def begin(self):
        """One fact of each scope, so that even a short run has something to leak."""
        for who, scope in enumerate(["session", "task", "global", "workspace", "selected"]):
            self.save(who, scope, 1, False)
        self.seal_or_unseal("lab")
        self.echo(0)

    @rule(who=picks, scope=scopes, pick=picks, pin=st.booleans())
    def save(self, who, scope, pick, pin):
        chat, marker = self.chat(who), self.marker()
        scope, target, given = self.placed(chat, scope, pick)
        saved = self.spaces[chat.home].remember(f"{marker} {TOPIC}", pin=pin, **given)
        self.facts.append(Fact(saved.id, marker, chat.home, scope, target))

    @rule(who=picks)
    def state(self, who):
        chat, marker = self.chat(who), self.marker()
        self.record(chat, "user", f"Remember: {marker} {TOPIC}")
        space = self.spaces[chat.home]
        [memory] = [m for m in space.memories() if marker in m.text]
        message = memory.quotes[0].message
        self.facts.append(Fact(memory.id, marker, chat.home, "workspace", message=message))

    @rule(who=picks)
    def echo(self, who):
        chat = self.chat(who)
        found = self.call(chat, "search", query=TOPIC, kind="other")["hits"]
        self.record(chat, "assistant", " ".join(f"So, {hit['text']}." for hit in found) or "None.")

    @precondition(lambda self: self.managed())
    @rule(pick=picks, in_place=st.booleans())
    def correct(self, pick, in_place):
        old, marker = self.fact(pick), self.marker()
        space, text = self.spaces[old.home], f"{marker} {TOPIC}"
        new = space.edit(old.id, text=text) if in_place else space.remember(text, replaces=old.id)
        old.live = False
        self.facts.append(Fact(new.id, marker, old.home, old.scope, old.target))

    @precondition(lambda self: self.managed())
    @rule(pick=picks, who=picks, scope=scopes)
    def rescope(self, pick, who, scope):
        fact = self.fact(pick)
        near = [chat for chat in self.chats if chat.home == fact.home]
        fact.scope, fact.target, given = self.placed(near[who % len(near)], scope, who)
        self.spaces[fact.home].edit(fact.id, **given)

    @precondition(lambda self: self.managed())
    @rule(one=picks, other=picks)
    def link(self, one, other):
        one, other = self.fact(one), self.fact(other)
        if one is not other and one.home == other.home:
            self.spaces[one.home].link(one.id, other.id)

    @rule(who=picks)
    def bind_or_unbind(self, who):
        chat = self.chat(who)
        tasks, chat.bound = self.spaces[chat.home].tasks, not chat.bound
        tasks.bind(self.tasks[chat.home], chat.name) if chat.bound else tasks.unbind(chat.name)

    @precondition(lambda self: len(self.chats) < 6)
    @rule(who=picks)
    def fork(self, who):
        parent, name = self.chat(who), f"fork {self.number()}"
        self.session(parent).fork(name)
        self.chats.append(Chat(parent.home, name, parent.bound))

    @rule(home=st.sampled_from(HOMES))
    def seal_or_unseal(self, home):
        self.sealed ^= {home}
        self.spaces[home].seal(home in self.sealed)
        for fact in self.facts if home in self.sealed else ():
            if fact.home == home and fact.scope in ("global", "selected"):
                fact.scope = "workspace"

    @precondition(lambda self: self.managed())
    @rule(pick=picks, how=st.sampled_from(["forget", "revoke", "erase", "erase_text"]))
    def take_back(self, pick, how):
        fact = self.fact(pick)
        if how == "erase_text":
            self.keep.erase_text(fact.marker)
            assert fact.marker not in "".join(self.keep.export())
            # The rest of the memory's text stays, and the model has no name for that.
            self.spaces[fact.home].forget(fact.id)
        else:
            getattr(self.spaces[fact.home], how)(fact.message or fact.id)
        fact.live = False

    @precondition(lambda self: self.managed())
    @rule(pick=picks)
    def archive_and_restore(self, pick):
        fact = self.fact(pick)
        self.spaces[fact.home].archive(fact.id)
        self.spaces[fact.home].unforget(fact.id)

    def call(self, chat, tool, **arguments):
        return self.session(chat).call(tool, arguments)

    @invariant()
    def each_session_has_its_reach(self):
        for chat in self.chats:
            if self.session(chat).status().state.fence:
                assert not self.call(chat, "search", query=TOPIC)["ok"]
                assert not MARKER.search(self.session(chat).context(TOPIC).text)
                chat.name = self.session(chat).hand_off(f"heir {self.number()}").name
            self.check(chat)

    def check(self, chat):
        mine = [fact for fact in self.facts if self.sees(chat, fact)]
        allowed, ids = {fact.marker for fact in mine}, {fact.id for fact in mine}
        space, query = self.spaces[chat.home], " ".join(fact.marker for fact in self.facts)
        shown = [self.session(chat).context(query, turn=f"turn {self.number()}").text]
        found = self.call(chat, "search", query=query, limit=50)
        assert ids <= {hit["id"] for hit in found["hits"]}
        shown += [found, to_json(space.search(TOPIC, 50, session=chat.name))]
        for fact in self.facts[-4:]:
            shown.append(read := self.call(chat, "read", id=fact.id))
            assert read["ok"] == (fact.id in ids)
            if fact.message:
                shown.append(self.call(chat, "read", id=fact.message))
            if mine and fact.id not in ids:
                linked = self.call(chat, "link", source=mine[0].id, target=fact.id)
                assert linked["error"]["code"] == "not_found"
        for other in (other for other in self.chats if other.home == chat.home):
            shown.append(self.call(chat, "transcript", session=other.name, limit=30))
        assert self.call(chat, "stats")["memories"] == len(mine)
        exported = Path(self.call(chat, "export")["path"]).read_text(encoding="utf-8")
        assert set(MARKER.findall(exported)) == allowed
        probe = self.call(chat, "save", text=f"{TOPIC} {self.number()}")
        assert {m["id"] for m in probe.get("similar", ())} | set(probe.get("conflicts", ())) <= ids
        assert self.call(chat, "forget", id=probe["id"])["ok"]
        assert set(MARKER.findall(json.dumps([*shown, probe]))) <= allowed


def test_reach_holds_through_every_kind_of_step():
    """A short random run can leave a rule out."""
    machine = Reach()
    steps = [
        (machine.begin,), (machine.state, 0), (machine.state, 1), (machine.link, 0, 1),
        (machine.bind_or_unbind, 1), (machine.echo, 1), (machine.fork, 0),
        (machine.archive_and_restore, 0), (machine.correct, 0, True), (machine.correct, 0, False),
        (machine.echo, 2), (machine.rescope, 0, 0, "session"), (machine.seal_or_unseal, "blog"),
        *((machine.take_back, 2, how) for how in ("revoke", "erase", "erase_text", "forget")),
    ]  # fmt: skip
    try:
        for step, *arguments in steps:
            step(*arguments)
            machine.each_session_has_its_reach()
    finally:
        machine.teardown()


TestReach = Reach.TestCase
TestReach.settings = settings(
    max_examples=6,
    phases=[Phase.generate],
    stateful_step_count=15,
    suppress_health_check=list(HealthCheck),
)
