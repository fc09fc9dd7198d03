import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

export const words = defineWords({
  lead: [
    'What you asked for, what must hold, and how far it has come.',
    '你要的是什么，哪些必须守住，现在进展到哪里。',
  ],
  newTask: ['New task', '新建任务'],
  show: ['Show', '显示'],
  open: ['Open', '进行中'],
  closed: ['Closed', '已结束'],
  findTask: ['Find a task', '查找任务'],
  allTasks: ['All tasks', '全部任务'],
  none: ['No task yet', '还没有任务'],
  noneWhy: [
    'A task carries its goal and hard constraints across compaction, new windows and other agents, until you accept it.',
    '任务会带着目标和硬性约束，跨越上下文压缩、新窗口和不同的智能体，直到你验收为止。',
  ],
  noneHere: ['None here.', '这里没有任务。'],

  contract: ['Contract', '约定'],
  progress: ['Progress', '进展'],
  editContract: ['Edit the contract', '编辑约定'],
  editProgress: ['Edit the progress', '编辑进展'],
  title: ['Title', '标题'],
  status: ['Status', '状态'],
  goal: ['Goal', '目标'],
  constraints: ['Hard constraints', '硬性约束'],
  acceptance: ['Acceptance criteria', '验收标准'],
  next_action: ['Next action', '下一步'],
  blockers: ['Blockers', '阻碍'],
  decisions: ['Decisions', '已定事项'],
  failed: ['Tried, and did not work', '试过但不行'],
  evidence: ['Evidence', '证据'],
  perLine: ['One a line.', '每行一条。'],
  constraintsHint: [
    'One a line. They are given whole, and never cut.',
    '每行一条。总是完整提供，绝不截断。',
  ],
  evidenceHint: [
    'Ids of messages from this task’s sessions, one a line.',
    '此任务各会话中的消息 ID，每行一个。',
  ],
  clearsAcceptance: ['A new contract has to be accepted again.', '约定改变后需要重新验收。'],
  notSet: ['Not set.', '未填写。'],
  noProgress: [
    'Nothing is reported yet. A bound agent fills this in as it works.',
    '还没有进展。绑定的智能体会边做边记录。',
  ],
  byModel: ['Written by a model', '由模型记录'],
  lastAnswer: ['Where it stood at the last checkpoint', '上个检查点时的进度'],

  accept: ['Accept', '验收'],
  acceptOne: [
    (criterion: string) => `Accept: ${criterion}`,
    (criterion: string) => `验收：${criterion}`,
  ],
  accepted: ['Accepted', '已验收'],
  acceptedOf: [
    (n: number, of: number) => `${n} of ${of} accepted`,
    (n: number, of: number) => `已验收 ${n} / ${of}`,
  ],
  note: ['Your note', '验收说明'],
  noteHint: ['What you checked. It is kept as evidence.', '你核对了什么。它会作为证据保存。'],
  complete: ['Complete', '完成'],
  completed: ['Completed', '已完成'],
  acceptAndComplete: ['Accept and complete', '验收并完成'],
  checkpoint: ['Checkpoint', '存检查点'],
  checkpointed: ['Checkpoint saved', '已存检查点'],
  move: ['Move', '移动'],
  moveTo: ['Move to', '移动到'],
  moveWhy: [
    'Sessions, evidence, acceptance and memories stay behind. A session that was given the task is fenced.',
    '会话、证据、验收结果和记忆都不会跟着走。收到过此任务的会话将被隔断。',
  ],
  moved: ['Moved', '已移动'],
  setStatus: ['Set the status…', '设置状态…'],
  changed: [
    (n: number) => `${counted(n, 'task')} changed`,
    (n: number) => `已修改 ${number(n)} 个任务`,
  ],

  bind: ['Bind', '绑定'],
  bindSession: ['Bind a session', '绑定会话'],
  bound: ['Bound', '已绑定'],
  unbind: ['Unbind', '解除绑定'],
  unbound: ['Unbound', '已解除绑定'],
  sessionId: ['Session id', '会话 ID'],
  sessionIdHint: [
    'Type one, or choose below. A session works on one task at a time.',
    '可以输入，也可以从下面选择。一个会话同时只做一个任务。',
  ],
  noneBound: [
    'No session is working on it. A new one is told that it is open.',
    '还没有会话在做它。新会话会得知它尚未完成。',
  ],
  you: ['you', '你'],
})

export const states = defineWords({
  planned: ['Planned', '已计划'],
  active: ['Active', '进行中'],
  waiting: ['Waiting', '等待中'],
  blocked: ['Blocked', '受阻'],
  verifying: ['Verifying', '待验收'],
  completed: ['Completed', '已完成'],
  cancelled: ['Cancelled', '已取消'],
})
