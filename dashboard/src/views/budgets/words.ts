import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

export const words = defineWords({
  lead: [
    'How much memory may say, what it keeps, and what that costs.',
    '记忆可以说多少、收录什么，以及为此花费多少。',
  ],
  part: ['Part', '部分'],
  range: [
    (low: string, high: string, usual: string) => `${low} to ${high}; by default ${usual}.`,
    (low: string, high: string, usual: string) => `范围 ${low} 至 ${high}，默认 ${usual}。`,
  ],
  defaults: ['Use the defaults', '恢复默认值'],

  context: ['Each turn’s context', '每轮的上下文'],
  contextWhy: [
    'What is added to a prompt unasked. A task’s hard constraints are never cut to fit.',
    '自动附加在提示后的内容。任务的硬性约束绝不会因此被截断。',
  ],
  tools: ['The agent’s tools', '智能体的工具'],
  toolsWhy: [
    'What a model may ask of memory in one turn. Failed calls count.',
    '模型在一轮里可以向记忆索取多少。失败的调用也计入。',
  ],
  quotas: ['Windows and quotas', '窗口与配额'],
  quotasWhy: [
    'What each session has used of its quota in its latest turn.',
    '各会话最近一轮用掉了多少配额。',
  ],
  window: ['Window, tokens', '窗口（token）'],
  quota: ['Quota', '配额'],
  cap: ['Host’s cap', '宿主上限'],
  spent: ['Bytes used', '已用字节'],
  calls: ['Calls', '调用'],
  writes: ['Writes', '写入'],
  editWindow: [
    (name: string) => `Set the window of ${name}`,
    (name: string) => `设置 ${name} 的窗口`,
  ],
  window_tokens: ['The model’s window, in tokens', '模型窗口（token）'],
  output_tokens: ['Kept for its answer, in tokens', '为回答预留（token）'],
  cap_bytes: ['The host’s cap on added text, in bytes', '宿主对附加文本的上限（字节）'],
  windowWhy: [
    'Zero is for none. A host that reports its own sizes replaces these.',
    '填 0 表示没有。宿主如果自己报告，会覆盖这里的值。',
  ],

  said: ['What you say', '你说的话'],
  saidWhy: [
    'Every message is kept and can be recalled. Statements such as “remember that…” always become memories.',
    '每条消息都会保存并能被想起。“记住……”之类的话总会成为记忆。',
  ],
  output: ['Tool output', '工具输出'],
  outputWhy: [
    'It is kept as evidence, and recalled only once it is a memory.',
    '它作为证据保存，成为记忆后才会被想起。',
  ],
  outputs: ['Latest tool outputs', '最近的工具输出'],
  outputsWhy: [
    'Promote one to make it a memory, labelled unverified.',
    '提升后即成为记忆，并标为未经证实。',
  ],
  noOutputs: ['No tool output has been kept here.', '这里还没有工具输出。'],
  findOutput: ['Filter tool outputs', '筛选工具输出'],
  promote: ['Promote', '提升为记忆'],
  promoted: [
    (n: number) => (n ? `${counted(n, 'memory', 'memories')} made` : 'That was already remembered'),
    (n: number) => (n ? `已生成 ${number(n)} 条记忆` : '这些内容已经记住了'),
  ],
  toolFailed: ['Failed', '失败'],
  characters: [(n: number) => counted(n, 'character'), (n: number) => `${number(n)} 字符`],
  read: ['Read in context', '查看上下文'],

  distilling: ['Distilling', '提炼'],
  distillingWhy: [
    'A model reads each finished turn for up to three memories. DSH uses its own model; other hosts need an endpoint.',
    '由模型阅读每轮对话，最多提炼三条记忆。DSH 使用自己的模型，其它宿主需要配置接口。',
  ],
  callsToday: ['Calls today', '今日调用'],
  failedToday: ['With no usable answer', '没有可用结果'],
  embeddings: ['Embeddings', '语义嵌入'],
  embeddingsWhy: [
    'They find what is said in other words, or in the other language.',
    '换一种说法或换一种语言，也能找得到。',
  ],
  turnOn: [
    'Turning them on downloads a model, so it is done in a terminal:',
    '开启时需要下载模型，因此请在终端运行：',
  ],
  embedded: ['Passages embedded', '已嵌入片段'],
  sentToday: ['Characters sent today', '今日已发送字符'],
  stale: ['Of other models, ignored', '其它模型的向量（忽略）'],
  dimensions: [(n: number) => `${n} dimensions`, (n: number) => `${n} 维`],
  retryAt: ['Next try', '下次重试'],
  catchUp: ['Embed now', '立即嵌入'],

  diskUse: ['Disk use', '磁盘占用'],
  diskWhy: ['For the whole store, with every workspace.', '整个记忆库的占用，包含所有工作区。'],
  ageing: ['Ageing', '老化清理'],
  ageingWhy: [
    'Only tool output that nothing cites ages out. Memories and conversations stay.',
    '只清理没有被引用的工具输出，记忆和对话都会保留。',
  ],
  tidy: ['Tidy now', '立即整理'],
  tidyWhy: [
    'Tool output that is due goes for good, in every workspace, and free space is given back. A large store is busy for a while.',
    '所有工作区中到期的工具输出将被永久清除，并释放空闲空间。较大的记忆库会忙上一阵。',
  ],
  tidied: [
    (n: number) => `Tidied: ${counted(n, 'tool output')} aged out`,
    (n: number) => `已整理：清除 ${number(n)} 条工具输出`,
  ],
})

export const parts = defineWords({
  budgets: ['Budgets', '预算'],
  capture: ['Capture', '收录'],
  models: ['Models', '模型'],
  disk: ['Disk', '磁盘'],
})

export const settings = defineWords({
  context_mode: ['Size of the quota', '配额的算法'],
  context_share: ['Share of the window, %', '占窗口的比例（%）'],
  automatic_bytes: ['Bytes, when no window is followed', '不跟随窗口时的字节数'],
  recall_bytes: ['Bytes of recalled hits', '回忆结果的字节数'],
  evidence_bytes: ['Bytes, with tool results', '连同工具结果的字节数'],
  max_tool_calls: ['Calls a turn', '每轮调用次数'],
  max_writes: ['Writes a turn', '每轮写入次数'],
  source_chars: ['Characters in a page of evidence', '每页证据的字符数'],
  user_memory_mode: ['Your other messages', '你的其它消息'],
  fence_on_forget: [
    'Fence the sessions that saw something you forget',
    '忘记某条内容时，隔断见过它的会话',
  ],
  tool_memory_mode: ['Output that becomes a memory', '哪些输出成为记忆'],
  tool_max_chars: ['Longest that does, in characters', '成为记忆的最大字符数'],
  tool_allowlist: ['Listed tools, one a line', '名单中的工具（每行一个）'],
  tool_include_errors: ['Include failed output', '包括失败的输出'],
  tool_output_days: ['Days to keep tool output; 0 is for ever', '工具输出保留天数（0 为永久）'],
  distil: ['Distil each turn', '提炼每轮对话'],
  distil_daily_calls: ['Calls a day', '每日调用次数'],
  embedding_enabled: ['Use embeddings in this workspace', '在此工作区使用语义嵌入'],
  indexing_paused: ['Pause embedding new text', '暂停嵌入新内容'],
  embedding_daily_chars: ['Characters a day to an endpoint', '每日发往接口的字符数'],
})

export const choices = {
  context_mode: defineWords({
    follow_host: ['Follow the model’s window', '跟随模型窗口'],
    manual: ['Fixed bytes', '固定字节数'],
  }),
  user_memory_mode: defineWords({
    evidence_only: ['Stay messages', '只作为消息保存'],
    all: ['Become memories too', '同时成为记忆'],
  }),
  tool_memory_mode: defineWords({
    evidence_only: ['None', '都不'],
    allowlist: ['Of listed tools', '名单中的工具'],
    all: ['All', '全部'],
  }),
}

export const embeddingStates = defineWords({
  off: ['Off', '未开启'],
  disabled: ['Off in this workspace', '此工作区已关闭'],
  sealed: ['Sealed: no endpoint is used', '已封闭：不使用外部接口'],
  paused: ['Paused', '已暂停'],
  failing: ['Failing: searches go by words', '出错：暂按字面搜索'],
  quota_spent: ['Today’s quota is spent', '今日配额已用完'],
  working: ['Working', '正在嵌入'],
  ready: ['Ready', '就绪'],
})

export const diskParts = defineWords({
  messages: ['Messages', '消息'],
  memories: ['Memories', '记忆'],
  tasks: ['Tasks', '任务'],
  search: ['Search index', '搜索索引'],
  embeddings: ['Embeddings', '语义嵌入'],
  receipts: ['Receipts', '回执'],
  'change log': ['Change log', '变更记录'],
  sync: ['Sync', '同步'],
  'tool output': ['Tool output', '工具输出'],
  backups: ['Backups', '备份'],
  exports: ['Exports', '导出'],
  database: ['Database', '数据库'],
  'free space': ['Free space', '空闲空间'],
  other: ['Other', '其它'],
})
