import { defineWords } from '../../words'

export const words = defineWords({
  lead: [
    'What only you can decide. Nothing here changes until you do.',
    '只有你能决定的事。在你决定之前，它们都保持原样。',
  ],
  clear: ['A clear sky', '晴空无云'],
  clearWhy: [
    'Nothing waits for you. Memories that disagree, a model’s requests and things left idle gather here.',
    '没有需要你处理的事。互相矛盾的记忆、模型的请求和久未处理的事项会汇集到这里。',
  ],

  proposals: ['Requests', '请求'],
  proposalsWhy: ['Changes that wait for your word.', '这些改动需要你点头。'],
  approve: ['Approve', '同意'],
  approved: ['Approved', '已同意'],
  reject: ['Reject', '拒绝'],
  rejected: ['Rejected', '已拒绝'],

  conflicts: ['Memories that disagree', '互相矛盾的记忆'],
  conflictsWhy: [
    'Both are recalled, marked as disputed, until you choose.',
    '在你选择之前，两条都会被想起，并标为有争议。',
  ],
  older: ['Older', '较早'],
  newer: ['Newer', '较新'],
  keepThis: ['Keep this one', '保留这条'],
  keepBoth: ['Both are true', '两条都对'],
  settled: ['Settled', '已处理'],

  held: ['Held, not sent', '已保留，尚未发送'],
  heldWhy: [
    'What you typed into a stopped conversation. It is never resent unasked.',
    '你在已停止的对话里输入的内容，不会被擅自重发。',
  ],
  discard: ['Discard', '丢弃'],
  discardTitle: ['Discard this input?', '丢弃这段输入？'],
  discarded: ['Discarded', '已丢弃'],

  tasks: ['Idle tasks', '久未推进的任务'],
  todos: ['Idle todos', '久未处理的待办'],
  idleWhy: [
    'Untouched for two weeks, so new sessions are only told how many there are.',
    '两周没有动静，新会话只会得知它们的数量。',
  ],
  stillOn: ['Still on', '还在做'],
  cancelTask: ['Cancel the task', '取消任务'],
  done: ['Done', '已完成'],
  park: ['Park', '搁置'],

  expired: ['Expired', '已过期'],
  expiredWhy: ['Their time is over, so they are no longer recalled.', '有效期已过，不会再被想起。'],
  stillTrue: ['Still true', '仍然有效'],
  archive: ['Archive', '归档'],
  archived: ['Archived', '已归档'],
})

export const wishes = defineWords({
  save: ['The model asks to save this', '模型请求保存'],
  edit: ['The model asks to change a memory', '模型请求修改一条记忆'],
  forget: ['The model asks to forget this', '模型请求忘记'],
  pin: ['The model asks to pin this', '模型请求置顶'],
  unpin: ['The model asks to unpin this', '模型请求取消置顶'],
  merge: ['The model asks to merge these', '模型请求合并'],
  task: ['The model asks for this task, or these constraints', '模型请求新建任务或添加约束'],
  task_conflict: [
    'Another machine changed this task at the same time. Take its version?',
    '另一台电脑同时改了这个任务。采用它的版本吗？',
  ],
})
