import { defineWords, useWords, type Words } from '../../words'
import { common } from '../../words/common'
import { counted, number } from '../../words/format'

const shared = defineWords({
  on: ['On', '开'],
  off: ['Off', '关'],
  nothing: ['(empty)', '（空）'],
  discard: ['Discard', '放弃'],
  discardTitle: ['Discard what you typed?', '放弃已输入的内容？'],
  discardWhy: ['It has not been saved.', '这些内容尚未保存。'],
  unsaved: ['Not saved yet', '尚未保存'],
  changedElsewhere: [
    (field: string) => `“${field}” was changed elsewhere while you typed. It now reads:`,
    (field: string) => `你输入时，“${field}”已在别处被改为：`,
  ],
  keepMine: ['Keep mine', '保留我的'],
  takeTheirs: ['Take theirs', '采用对方的'],
  outrun: [
    'It changed just before you saved. Nothing you typed is lost: check it, and save again.',
    '保存前它刚被修改。你输入的内容都还在，请核对后再保存一次。',
  ],
  history: ['History', '历史'],
  revision: [(n: number) => `Revision ${n}`, (n: number) => `第 ${n} 版`],
  choose: [(name: string) => `Select ${name}`, (name: string) => `选择 ${name}`],
  chosen: [(n: number) => `${number(n)} selected`, (n: number) => `已选 ${number(n)} 项`],
  selection: ['Selection', '所选项'],
  deselect: ['Clear the selection', '取消选择'],
  sessions: ['Sessions', '会话'],
  noSessions: ['No session has been served here yet', '这里还没有会话使用过记忆'],
  noSessionsWhy: [
    'A session appears once a connected agent takes its first turn. “starkeep setup” connects one.',
    '已连接的智能体完成第一轮对话后，会话就会出现。运行“starkeep setup”即可连接。',
  ],
  fenced: ['Fenced', '已隔断'],
  erase: ['Erase', '抹除'],
  eraseTitle: ['Erase for good?', '永久抹除？'],
  eraseWhy: [
    'This cannot be undone. These records go, or lose the text that repeats it:',
    '此操作无法撤销。以下记录将被删除，或失去与之重复的文字：',
  ],
  eraseFences: [
    (n: number) => `${counted(n, 'session')} that saw it will be fenced:`,
    (n: number) => `${number(n)} 个见过它的会话将被隔断：`,
  ],
  eraseFiles: [
    'These copies in Starkeep’s home are deleted too, and any backups replaced by a clean one:',
    'Starkeep 目录中的这些副本也会被删除，其中的备份会换成一份干净的新备份：',
  ],
  eraseOutside: [
    'These are out of reach, and may still hold it:',
    '以下位置无法处理，可能仍留有内容：',
  ],
  erased: ['Erased', '已抹除'],
  erasedLater: [
    'Erased. A file that is in use will be scrubbed once it is free.',
    '已抹除。有文件正被占用，空闲后会完成清理。',
  ],
})

export const recordTypes = defineWords({
  memory: ['Memory', '记忆'],
  message: ['Message', '消息'],
  task: ['Task', '任务'],
  proposal: ['Proposal', '提议'],
  'held input': ['Held input', '暂存的输入'],
  link: ['Link', '关联'],
  session: ['Session', '会话'],
  workspace: ['Workspace', '工作区'],
  policy: ['Policy', '策略'],
  weights: ['Weights', '权重'],
  import: ['Import', '导入'],
})

/** What a revision or the change log says was done. */
export const deeds = defineWords({
  created: ['Created', '新建'],
  imported: ['Imported', '导入'],
  edited: ['Rewritten', '改写'],
  updated: ['Updated', '更新'],
  repeated: ['Said again', '再次提到'],
  pinned: ['Pinned', '置顶'],
  unpinned: ['Unpinned', '取消置顶'],
  unlinked: ['Unlinked', '取消关联'],
  closed: ['Done', '完成'],
  merged: ['Merged', '合并'],
  absorbed: ['Merged into another', '并入其它记忆'],
  superseded: ['Superseded', '被取代'],
  archived: ['Archived', '归档'],
  forgotten: ['Forgotten', '忘记'],
  restored: ['Restored', '恢复'],
  active: ['Restored', '恢复'],
  quarantined: ['Quarantined', '隔离'],
  revoked: ['Revoked', '撤回'],
  erased: ['Erased', '抹除'],
  deleted: ['Deleted', '删除'],
  undone: ['Undone', '撤销'],
  saved: ['Saved', '保存'],
  renamed: ['Renamed', '改名'],
  accepted: ['Accepted', '验收'],
  checkpoint: ['Checkpoint', '检查点'],
  moved: ['Moved', '移动'],
  'evidence revoked': ['Evidence revoked', '证据被撤回'],
  bound: ['Bound to a task', '绑定任务'],
  unbound: ['Unbound', '解除绑定'],
  compacted: ['Compacted', '压缩上下文'],
  forked: ['Forked', '分叉'],
  fenced: ['Fenced', '隔断'],
  'going on': ['Went on without memory', '不带记忆继续'],
  'handed over': ['Handed over', '交接'],
  rescoped: ['No longer shared', '不再共享'],
  held: ['Input held', '暂存输入'],
  released: ['Input released', '放开输入'],
  approved: ['Approved', '批准'],
  rejected: ['Rejected', '拒绝'],
  sealed: ['Sealed', '封存'],
  unsealed: ['Unsealed', '解除封存'],
})

/** A view's own words, with those that the working views and the whole app share. */
export const useText = <Own extends object>(own: Words<Own>) => ({
  ...useWords(common),
  ...useWords(shared),
  ...useWords(own),
})

export const useSharedText = () => useText(shared)
