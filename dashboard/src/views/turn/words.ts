import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

export const words = defineWords({
  lead: [
    'What your agent was told on each turn, why, and what it cost.',
    '每一轮智能体被告知了什么、为什么、花了多少字节。',
  ],
  noTurns: ['No turn yet', '还没有任何一轮'],
  noTurnsWhy: [
    'Say something to your agent, and what it is told appears here as it happens. To connect an agent, run “starkeep setup”.',
    '对智能体说点什么，它被告知的内容会实时出现在这里。如需连接智能体，请运行“starkeep setup”。',
  ],
  latest: ['Latest turn', '最新一轮'],
  opening: ['The session opened', '会话开始'],
  unshown: ['The prompt is not shown', '提问未显示'],
  recordedOnly: ['Only recorded', '仅作记录'],
  recordedOnlyWhy: [
    'This turn was recorded afterwards, so it was given nothing.',
    '这一轮是事后记录的，没有提供任何内容。',
  ],
  nothing: ['Nothing was recalled, so it cost nothing.', '没有想起任何内容，也就没有任何开销。'],
  nothingRecalled: ['Nothing would be recalled.', '不会想起任何内容。'],
  standing: ['Always given', '始终提供'],
  recalled: ['Recalled for this prompt', '因这次提问而想起'],
  given: ['Given', '已提供'],
  saved: ['Saved from this turn', '从这一轮记下'],
  calls: ['The model’s own calls', '模型自己的调用'],
  records: [
    (count: number) => counted(count, 'record'),
    (count: number) => `${number(count)} 条记录`,
  ],
  exact: ['The exact text', '原文'],
  exactGone: [
    'Some of it has been taken back since, so it is not shown.',
    '其中有内容已被撤回，因此不再显示。',
  ],
  task: ['The task’s contract and progress', '任务的约定与进展'],
  sinceChanged: ['Since changed', '之后已改口'],
  correct: ['Correct', '更正'],
  corrected: [
    'Corrected. Sessions that saw it are told on their next turn.',
    '已更正。见过它的会话会在下一轮得知。',
  ],
  rightText: ['What is right', '正确的内容'],
  correctMessage: [
    'The message is forgotten, and this becomes a memory.',
    '原消息将被忘记，这段话会成为一条记忆。',
  ],
  changedMeanwhile: [
    'It was changed meanwhile, to this. Save again to replace it with yours.',
    '它刚被改成了下面的内容。再次保存将以你的为准。',
  ],

  session: ['This session', '本会话'],
  cost: [
    (turns: number) => `over ${counted(turns, 'turn')}`,
    (turns: number) => `最近 ${turns} 轮合计`,
  ],
  chart: ['Bytes on each turn', '每轮的字节数'],
  ofQuota: ['Latest turn, of its quota', '最新一轮占配额'],
  read: ['Read the conversation', '阅读对话'],
  tryPrompt: ['Try a prompt', '试一句提问'],
  tryWhy: [
    'See what a new session would be told. Nothing is recorded.',
    '看看新会话会被告知什么，不会留下记录。',
  ],
})

/** The server gives its reasons in English. */
export const CHINESE_REASONS: [RegExp, string][] = [
  [/^matches (.*)/, '匹配 $1'],
  [/(.*) in the title$/, '$1（标题）'],
  [/(.*) in the tags$/, '$1（标签）'],
  [/^(.*) stands for (.*)/, '“$1”对应“$2”'],
  [/^linked from (.*?)( \(unverified\))?$/, '由$1关联而来'],
  [/^by way of .*/, '由另一条带出'],
  [/^the latest word on this$/, '关于此事的最新说法'],
  [/^close in meaning$/, '语义相近'],
  [/^said at the time named$/, '说于所问的时间'],
  [/^said by the person named$/, '出自所问的人'],
  [/^says when$/, '提到了时间'],
  [/^lately updated$/, '最近更新过'],
  [/^its task$/, '它绑定的任务'],
  [/^pinned$/, '已置顶'],
  [/^a standing (rule|instruction)$/, '长期有效的规矩'],
  [/^a todo$/, '一条待办'],
  [/^earlier work$/, '之前的工作'],
  [/^it changed since .*/, '上一轮之后有变动'],
  [/^asked to remember .*/, '你要求记住'],
  [/^said of themself$/, '你对自己的描述'],
  [/^a correction$/, '一次更正'],
  [/^a later turn asked to keep it$/, '之后的一轮要求保留'],
  [/^promoted by hand$/, '手动存为记忆'],
  [/^every such message is kept$/, '此类消息一律收录'],
  [/^the model called (.*)/, '模型调用了 $1'],
  [/^a model picked it out$/, '由模型提炼'],
]
