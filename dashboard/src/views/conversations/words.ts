import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

export const words = defineWords({
  lead: [
    'All that was said is kept, and can be recalled. Select any words to make a memory of them.',
    '说过的话都留着，也都能被想起。选中任意文字即可存为记忆。',
  ],
  search: ['Search what was said', '搜索说过的话'],
  list: ['Conversations', '对话列表'],
  none: ['No conversation yet', '还没有对话'],
  noneWhy: [
    'They are kept as you chat with a connected agent. Earlier ones can be imported.',
    '与已连接的智能体对话时会自动保存，以前的对话也可以导入。',
  ],
  noHits: ['Nothing that was said matches.', '没有找到相关的话。'],
  messages: [
    (count: number) => counted(count, 'message'),
    (count: number) => `${number(count)} 条消息`,
  ],
  files: [
    (count: number) => `${counted(count, 'file')} changed`,
    (count: number) => `改动了 ${number(count)} 个文件`,
  ],
  back: ['All conversations', '全部对话'],
  turns: ['What it was told', '它被告知了什么'],
  failed: ['Failed', '失败'],
  cut: [
    (length: number) => `Cut from ${number(length)} characters`,
    (length: number) => `原文 ${number(length)} 字符，已截断`,
  ],
  whole: [
    (length: number) => `Show all ${number(length)} characters`,
    (length: number) => `显示全部 ${number(length)} 个字符`,
  ],
  outOfRecall: ['These words are out of recall', '这段话已不再被想起'],
  remember: ['Remember', '记住'],
  rememberSelection: ['Make a memory', '存为记忆'],
  remembered: ['Remembered', '已记住'],
  alreadyKnown: ['That is a memory already', '这已经是一条记忆了'],
  title: ['Title (optional)', '标题（可选）'],
  kind: ['Kind', '类型'],
  layer: ['Layer', '层'],
  pinWhy: ['Every session is given it at its start.', '每个会话开始时都会得到它。'],
  revoke: ['Revoke', '撤回'],
  revokeTitle: ['Revoke this message?', '撤回这条消息？'],
  revokeWhy: [
    'Memories that quote it are quarantined, and sessions that saw it get no more memory. This cannot be undone.',
    '引用它的记忆会被隔离，见过它的会话将不再获得记忆。此操作无法撤销。',
  ],
  revoked: ['Revoked', '已撤回'],
})
