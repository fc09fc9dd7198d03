"""Answering an MCP tool call, in the session and the workspace that it belongs to."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import starkeep
from starkeep.api.tools.definitions import PREFIX
from starkeep.domain.errors import (
    BadFileError,
    BudgetExhaustedError,
    ForbiddenError,
    InvalidInputError,
    NotFoundError,
    StarkeepError,
)
from starkeep.domain.ids import new_id
from starkeep.hosts.background import embed_if_due
from starkeep.hosts.mcp_clients import Caller
from starkeep.hosts.mcp_tools import CHAT, CONTEXT, MCP_TOOLS

if TYPE_CHECKING:
    from starkeep import Keep, Session, Workspace

NO_PROJECT = "MCP chats"
_TURN_IS_SPENT = (
    "This turn's share of memory is used up. Go on with what you have; starkeep_context "
    "begins the next turn, when the user writes again."
)


class Chat(NamedTuple):
    session: str
    project: str
    """A folder, a workspace's id, or "" for none."""


class Calls:
    """One server's. It can outlive many conversations, and serve several at once."""

    def __init__(self, home: Path | None, workspace: str | None) -> None:
        self._home, self._workspace = home, workspace
        self._chats: dict[str, Chat] = {}
        self._latest_in: dict[str, Chat] = {}

    def answer(self, caller: Caller, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        try:
            # Held open, a store could not be restored, or on Windows erased, while a client idles.
            with starkeep.Keep.open(self._home) as keep:
                result = self._answer(keep, caller, tool.removeprefix(PREFIX), dict(arguments))
                embed_if_due(keep)
                return result
        except StarkeepError as error:
            return _refusal(error.code, str(error))
        except OSError as error:
            return _refusal(BadFileError.code, f"{error}. Ask the user to run: starkeep doctor")

    def _answer(
        self, keep: "Keep", caller: Caller, tool: str, arguments: dict[str, Any]
    ) -> dict[str, Any]:
        if tool == CONTEXT:
            return self._context(keep, caller, MCP_TOOLS[CONTEXT].checked(arguments))
        chat = self._ongoing(keep, caller, str(arguments.pop(CHAT, None) or ""))
        session = _workspace(keep, chat.project).session(chat.session)
        has_hooks = _has_hooks(session)
        result = session.call(tool, arguments, can_quote=has_hooks)
        code = "" if result["ok"] else result["error"]["code"]
        if code == BudgetExhaustedError.code and not has_hooks:
            return _refusal(code, _TURN_IS_SPENT)
        return result

    def _context(self, keep: "Keep", caller: Caller, given: dict[str, Any]) -> dict[str, Any]:
        if CHAT in given or caller.host_session(keep.home):
            chat = self._ongoing(keep, caller, given.get(CHAT, ""))
        else:
            chat = Chat(new_id("s"), self._project(caller, of_host=False))
        if "project" in given:
            chat = _in_project(keep, chat, given["project"])
        workspace = _workspace(keep, chat.project)
        session = workspace.session(chat.session)
        if not session.is_on:
            raise ForbiddenError("The user has turned memory off. Go on without it.")
        if _has_hooks(session):
            # The hook has served this turn, and a model must not renew its own limits.
            context = session.context()
        else:
            if CHAT not in given and session.receipts(1):
                # Having lost `chat`, the model has lost what it was told with it.
                session.compact()
            # Never recorded: words that a model passes on are no evidence that the user said them.
            context = session.context(given.get("prompt", ""), turn=new_id("t"))
        self._chats[chat.session] = self._latest_in[chat.project] = chat
        result = {"ok": True, CHAT: chat.session, "project": workspace.path, "text": context.text}
        notes = [warning.message for warning in context.warnings]
        if not chat.project:
            notes.append("No project is open. If the user names its folder, give it as `project`.")
        return result | ({"notes": notes} if notes else {})

    def _ongoing(self, keep: "Keep", caller: Caller, chat: str) -> Chat:
        session = caller.host_session(keep.home)
        project = self._project(caller, of_host=bool(session))
        if session:
            return Chat(session, project)
        if chat in self._chats:
            return self._chats[chat]
        if chat:
            raise NotFoundError("That `chat` has ended. Call starkeep_context without one.")
        if not project:
            raise InvalidInputError(
                "No project is open, so give the `chat` that starkeep_context returned."
            )
        return self._latest_in.setdefault(project, Chat(new_id("s"), project))

    def _project(self, caller: Caller, *, of_host: bool) -> str:
        return self._workspace or caller.folder(of_host=of_host)


def _workspace(keep: "Keep", project: str) -> "Workspace":
    from starkeep.memory.places import Place

    if not project:
        return starkeep.Workspace(keep.library, Place(NO_PROJECT))
    if Path(project).expanduser().is_dir():
        return keep.workspace(project)
    for known in keep.workspaces():
        if known.id == project:
            return known
    raise NotFoundError(f"{project!r} is neither a folder nor a known workspace.")


def _in_project(keep: "Keep", chat: Chat, folder: str) -> Chat:
    """A model may name a project for a chat that has none, and never leave one."""
    path = Path(folder).expanduser()
    if not (path.is_absolute() and path.is_dir()):
        raise InvalidInputError("Give `project` as the absolute path of a folder, or leave it out.")
    wanted = keep.workspace(path)
    if chat.project:
        current = _workspace(keep, chat.project)
        if wanted.path != current.path and not (wanted.id and wanted.id == current.id):
            raise ForbiddenError(f"This chat belongs to {current.path}. Leave out `project`.")
        return chat
    if wanted.reader().sealed:
        raise ForbiddenError("That project is sealed. Only a client that has it open can use it.")
    return Chat(chat.session, str(path))


def _has_hooks(session: "Session") -> bool:
    """Only hooks record what is said."""
    from starkeep.store import states

    workspace = session.workspace
    return bool(states.get(workspace.library.db, workspace.id, session.name).positions)


def _refusal(code: str, message: str) -> dict[str, Any]:
    return {"ok": False, "error": {"code": code, "message": message}}
