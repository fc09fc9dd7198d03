import { defineWords } from '../../words'
import { number } from '../../words/format'

export const words = defineWords({
  lead: [
    'How far each session has been kept up to date, and what is waiting for you.',
    '每个会话同步到了哪里，又有什么在等你处理。',
  ],
  fences: ['Fences', '隔断'],
  fencesWhy: [
    'These saw something that was taken back, so they get no more memory. A clean conversation keeps the task.',
    '这些会话见过已被撤回的内容，因此不再获得记忆。干净的新对话会保留任务。',
  ],
  stopped: ['Stopped, because', '已停止，因为'],
  goesOn: ['Going on without memory, because', '不带记忆继续中，因为'],
  held: ['Held input', '暂存的输入'],
  heldWhy: [
    'Typed into a stopped session. It is never sent unless you send it.',
    '在已停止的会话里输入的内容，除非你自己发送，否则不会发出。',
  ],
  released: ['Discarded', '已放弃'],
  release: ['Discard this input?', '放弃这条输入？'],
  releaseWhy: [
    'It is kept nowhere else. Copy it first if you mean to send it.',
    '别处没有它的副本。如果还想发送，请先复制。',
  ],
  allClear: [
    'All clear: no session is fenced, and no input is held.',
    '一切正常：没有被隔断的会话，也没有暂存的输入。',
  ],
  cursors: ['Cursors', '同步进度'],
  cursorsWhy: [
    'A session hears of later changes on its next turn.',
    '此后的变更将在该会话的下一轮送达。',
  ],
  messages: ['Messages kept', '已记录消息'],
  turns: ['Turns served', '已服务轮次'],
  told: ['Told up to change', '已同步到变更'],
  compacted: [(n: number) => `Compacted ${number(n)}×`, (n: number) => `压缩过 ${number(n)} 次`],
  forkOf: [(name: string) => `Forked from ${name}`, (name: string) => `分叉自 ${name}`],
  changes: ['Changes', '变更记录'],
  noChanges: ['Nothing has changed yet.', '还没有任何变更。'],
})

/** The store gives its reasons in English. */
export const reasons = defineWords({
  'it saw something that has been revoked': [
    'it saw something that has been revoked',
    '它见过已被撤回的内容',
  ],
  'it saw something that has been erased': [
    'it saw something that has been erased',
    '它见过已被抹除的内容',
  ],
  'it saw something that has been forgotten': [
    'it saw something that has been forgotten',
    '它见过已被忘记的内容',
  ],
  'it saw a memory that it may no longer read': [
    'it saw a memory that it may no longer read',
    '它见过一条现在无权读取的记忆',
  ],
  'its task moved to another workspace': [
    'its task moved to another workspace',
    '它的任务已移到别的工作区',
  ],
  'it ran in a workspace that has been erased': [
    'it ran in a workspace that has been erased',
    '它所在的工作区已被抹除',
  ],
  'it holds memory that this store has no receipt for': [
    'it holds memory that this store has no receipt for',
    '它带有本记忆库没有回执的记忆',
  ],
})
