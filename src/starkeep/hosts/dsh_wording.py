"""What the person reads in a DSH chat, in English and Chinese.

DSH shows one line of a result, and can unfold it only if it has a line break.
"""

LANGUAGES = ("en", "zh")

_WORDING = {
    "description": (
        "Memory: why, wrong, off, on, handoff, go-on, import",
        "记忆：为什么、不对、关闭、开启、交接、继续、导入",
    ),
    "help": (
        "/starkeep why: what was last recalled here, and why\n"
        "/starkeep wrong NUMBER [what is right]: forget or correct one of those\n"
        "/starkeep off, /starkeep on: stop or resume memory in this project\n"
        "/starkeep off here: stop it in this chat alone\n"
        "/starkeep handoff: a clean new chat on the same task\n"
        "/starkeep go-on: continue a stopped chat without memory\n"
        "/starkeep import: bring over what dsh-memory-nebula and Memory Framework hold",
        "/starkeep 为什么：这里最近想起了什么，以及原因\n"
        "/starkeep 不对 编号 [正确的说法]：忘掉或更正其中一条\n"
        "/starkeep 关闭、/starkeep 开启：停止或恢复本项目的记忆\n"
        "/starkeep 关闭 这里：只在本对话中停止\n"
        "/starkeep 交接：开一个干净的新对话，继续同一任务\n"
        "/starkeep 继续：不带记忆，继续已暂停的对话\n"
        "/starkeep 导入：导入记忆星云和 Memory Framework 的记忆",
    ),
    "away": (
        "Starkeep is not answering, so this chat goes on without memory for now.\nWhat is said "
        "will be stored when it is back. The Memory tab has the details.",
        "Starkeep 暂时没有响应，本对话先不带记忆继续。\n恢复后会补记。详情见“记忆”标签页。",
    ),
    "unavailable": (
        "Starkeep is not answering, so this may not have been done. See the Memory tab.",
        "Starkeep 暂时没有响应，这个操作可能没有完成。详情见“记忆”标签页。",
    ),
    "dsh-memory-nebula": (
        "dsh-memory-nebula is still loaded, so the model gets two memories.\nTo move over, type "
        "/starkeep import, then remove dsh-memory-nebula on the Plugins page and restart DSH.",
        "记忆星云（dsh-memory-nebula）仍在运行，模型会收到两份记忆。\n输入 /starkeep 导入，"
        "然后在插件页移除 dsh-memory-nebula 并重启 DSH。",
    ),
    "dsh-memory-framework": (
        "dsh-memory-framework is still loaded, so the model gets two memories.\nTo move over, type "
        "/starkeep import, then remove dsh-memory-framework on the Plugins page and restart DSH.",
        "dsh-memory-framework 仍在运行，模型会收到两份记忆。\n输入 /starkeep 导入，"
        "然后在插件页移除 dsh-memory-framework 并重启 DSH。",
    ),
    "stopped": (
        "This chat is stopped. Type /starkeep handoff or /starkeep go-on.\n"
        "It saw memory that has been withdrawn. Your message is held and was not sent.\n"
        "handoff opens a clean chat on the same task; go-on continues here without memory.",
        "本对话已暂停。请输入 /starkeep 交接 或 /starkeep 继续。\n"
        "它见过已被撤回的记忆。你的消息已保留，没有发出。\n"
        "“交接”会开一个干净的新对话，继续同一任务；“继续”则不带记忆留在这里。",
    ),
    "clean_handoff_required": (
        "This chat gets no more memory, only its task. /starkeep handoff opens a clean one.",
        "本对话不再获得记忆，只保留任务。输入 /starkeep 交接 可以开一个干净的新对话。",
    ),
    "context_budget_exceeded": (
        "The task and the pins do not fit this model's window.\nEvery hard constraint was given, "
        "and the rest gave way. Unpin something or raise context_share.",
        "任务和置顶记忆超出了这个模型的预算。\n硬性约束已全部提供，其余内容有删减。"
        "请取消一些置顶，或调高 context_share。",
    ),
    "nothing recalled": ("Nothing has been recalled in this chat.", "本对话还没有想起任何内容。"),
    "recalled": (
        "Last recalled here. If one is wrong: /starkeep wrong NUMBER [what is right]",
        "这里最近想起的内容。如果有误：/starkeep 不对 编号 [正确的说法]",
    ),
    "matched": ("matches your words: {words}", "与你的用词相符：{words}"),
    "related": ("goes with another match", "与另一条相符的内容相关"),
    "standing": (
        "given unasked, as a pin, rule, todo, change or earlier work",
        "作为置顶、规则、待办、变更或之前的工作主动提供",
    ),
    "which": (
        "Say which one: /starkeep wrong NUMBER. /starkeep why lists them.",
        "请说明是哪一条：/starkeep 不对 编号。用 /starkeep 为什么 查看编号。",
    ),
    "forgotten": (
        "Forgotten: {id}. The model is told with your next message.",
        "已忘掉 {id}。模型会在你的下一条消息时得知。",
    ),
    "corrected": (
        "Corrected: {id}. The model is told with your next message.",
        "已更正为 {id}。模型会在你的下一条消息时得知。",
    ),
    "off": (
        "Memory is off in this project. What is said until /starkeep on is never stored.",
        "本项目的记忆已关闭。在 /starkeep 开启 之前说的内容都不会保存。",
    ),
    "off here": (
        "Memory is off in this chat. What is said until /starkeep on is never stored.",
        "本对话的记忆已关闭。在 /starkeep 开启 之前说的内容都不会保存。",
    ),
    "on": ("Memory is on.", "记忆已开启。"),
    "still off": (
        "Memory is still off for this project or for all. In a terminal, see: starkeep on --help",
        "本项目或所有项目的记忆仍处于关闭状态。请在终端查看：starkeep on --help",
    ),
    "going on": (
        "This chat goes on without memory. Held input goes out with your next message.",
        "本对话将不带记忆继续。保留的消息会随你的下一条消息发出。",
    ),
    "not stopped": ("This chat is not stopped.", "本对话没有暂停。"),
    "handed off": (
        "A clean chat on the same task is at the top of the list of chats.\n{id}",
        "已在对话列表顶部新建干净的对话，继续同一任务。\n{id}",
    ),
    "held": ("Not sent, for you to copy:", "以下消息没有发出，可自行复制："),
    "nothing to import": (
        "Neither plugin's file was found. For another place, run: starkeep import PATH\n{path}",
        "没有找到这两个插件的数据。如果在别处，请在终端运行：starkeep import 路径\n{path}",
    ),
    "imported": (
        "Imported: {added} added, {updated} updated, {skipped} skipped.\n{path}",
        "已导入：新增 {added}，更新 {updated}，跳过 {skipped}。\n{path}",
    ),
}
# The plugin needs these when there is no core to ask.
_FOR_PLUGIN = ("description", "away", "unavailable", "dsh-memory-nebula", "dsh-memory-framework")


def say(language: str, key: str, *, default: str = "", **values: object) -> str:
    if key not in _WORDING:
        return default
    return _WORDING[key][LANGUAGES.index(language)].format(**values)


def for_plugin() -> dict[str, dict[str, str]]:
    return {language: {key: say(language, key) for key in _FOR_PLUGIN} for language in LANGUAGES}
