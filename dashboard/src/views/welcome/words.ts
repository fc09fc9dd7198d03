import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

export const words = defineWords({
  greeting: ['Your sky is still dark', '你的星空还暗着'],
  greetingWhy: [
    'Starkeep keeps what you and your agents say, and brings back the few things that matter. It needs no account, model or network.',
    'Starkeep 保存你和智能体说过的话，并在需要时想起最相关的几件。无需账号、模型或网络。',
  ],
  lead: [
    'What you said before Starkeep can be recalled too. Importing twice adds nothing twice.',
    '使用 Starkeep 之前说过的话也能被想起。重复导入不会产生重复内容。',
  ],
  found: ['Found on this machine', '在这台电脑上找到'],
  foundWhy: [
    'Nothing is read until you import it. Secrets are removed, and the files stay as they are.',
    '导入之前不会读取任何内容。密钥会被去除，原文件保持不变。',
  ],
  nothingFound: [
    'No history of Claude Code, Codex, DSH or an earlier memory plugin is in the usual places.',
    '在常见位置没有找到 Claude Code、Codex、DSH 或旧版记忆插件的历史。',
  ],
  sessionsOf: [(host: string) => `${host} sessions`, (host: string) => `${host} 的会话`],
  files: [(count: number) => counted(count, 'file'), (count: number) => `${number(count)} 个文件`],
  importChosen: ['Import', '导入'],
  importing: [
    'Importing… The counts at the top rise as it goes.',
    '正在导入…顶部的数字会随之增长。',
  ],
  elsewhere: ['From somewhere else', '从别处导入'],
  path: ['File or folder', '文件或文件夹'],
  pathHint: [
    'Its full path. An export from ChatGPT or Claude, notes, or Starkeep’s own; the format is recognised.',
    '请填写完整路径。可以是 ChatGPT 或 Claude 的导出、笔记，或 Starkeep 自己的导出；格式会自动识别。',
  ],
  importPath: ['Import this', '导入这个'],
  added: [
    (messages: number, memories: number) =>
      `Added ${counted(messages, 'message')} and ${counted(memories, 'memory', 'memories')}`,
    (messages: number, memories: number) =>
      `新增 ${number(messages)} 条消息、${number(memories)} 条记忆`,
  ],
  updated: [
    (count: number) => `${number(count)} updated`,
    (count: number) => `更新 ${number(count)} 条`,
  ],
  skipped: [
    (count: number) => `${number(count)} skipped`,
    (count: number) => `跳过 ${number(count)} 条`,
  ],
  unread: [
    (count: number) => `${counted(count, 'file')} could not be read`,
    (count: number) => `${number(count)} 个文件无法读取`,
  ],
  notes: [
    (count: number) =>
      `Memory Framework made a note of every message. ${number(count)} can become plain messages again, recalled in their whole workspace.`,
    (count: number) =>
      `Memory Framework 为每条消息都建了一条笔记。其中 ${number(count)} 条可以还原为普通消息，并在整个工作区内被想起。`,
  ],
  toMessages: ['Turn them into messages', '还原为消息'],
  explore: ['See your nebula', '看看你的星云'],
  later: ['Not now', '以后再说'],
  connect: ['Connect your agents', '连接你的智能体'],
  connectWhy: [
    'This finds Claude Code, Codex and DSH, and asks before it changes anything. After that, just chat: “remember…” and “from now on…” become memories.',
    '它会找到 Claude Code、Codex 和 DSH，改动之前会先征求你的同意。之后照常对话即可：“记住…”和“以后都…”会成为记忆。',
  ],
})
