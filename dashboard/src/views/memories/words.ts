import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

const memories = (n: number) => counted(n, 'memory', 'memories')

export const words = defineWords({
  lead: [
    'Everything that is kept, to read, correct and let go.',
    '保存下来的一切，可以翻阅、修正或放下。',
  ],
  newMemory: ['New memory', '新建记忆'],
  editMemory: ['Edit memory', '编辑记忆'],
  searchMemories: ['Search memories', '搜索记忆'],
  filters: ['Filters', '筛选'],
  clearFilters: ['Clear the filters', '清除筛选'],
  any: ['Any', '不限'],
  only: ['Only', '仅看'],
  order: ['Order', '排序'],
  count: [memories, (n: number) => `${number(n)} 条记忆`],
  bestFirst: ['best matches first', '最相关的在前'],
  byLink: ['Linked to a match', '与匹配项关联'],
  byMeaning: ['Close in meaning', '意思相近'],
  selectPage: ['Select this page', '选择本页'],
  selectAll: [(n: number) => `Select all ${number(n)}`, (n: number) => `全选 ${number(n)} 条`],
  selectFirst: [
    (n: number) => `Select the first ${number(n)}`,
    (n: number) => `选择前 ${number(n)} 条`,
  ],
  goToPage: ['Go to page', '跳到第几页'],
  none: ['Nothing is remembered yet', '还没有记忆'],
  noneWhy: [
    'Tell your agent “remember that…”, or write one yourself. Past conversations are recalled even without memories.',
    '对智能体说“记住……”，或自己写一条。即使没有记忆，过去的对话也能被想起。',
  ],
  noMatch: ['No memory matches', '没有符合条件的记忆'],
  noMatchWhy: [
    'Try fewer words or filters. It may also be in a conversation.',
    '试试减少关键词或筛选条件。它也可能在某段对话里。',
  ],
  searchConversations: ['Search conversations', '搜索对话'],

  text: ['Text', '正文'],
  title: ['Title', '标题'],
  layer: ['Layer', '层级'],
  kind: ['Kind', '类型'],
  status: ['Status', '状态'],
  todo: ['Todo state', '待办状态'],
  tags: ['Tags', '标签'],
  tagsHint: [
    'Separated by commas. Tags in both languages help recall.',
    '用逗号分隔。中英文标签都写，更容易被想起。',
  ],
  weight: ['Importance', '重要度'],
  pinHint: ['Given to every session at its start.', '每个会话开始时都会得到它。'],
  broadcast: ['Broadcast', '广播'],
  broadcastHint: ['Running sessions are told when it changes.', '它变化时，通知进行中的会话。'],
  embed: ['Find by meaning', '语义检索'],
  embedHint: ['Off keeps it from every embedding model.', '关闭后不会交给任何嵌入模型。'],
  notEmbedded: ['Not found by meaning', '未用于语义检索'],
  reach: ['Scope', '范围'],
  session: ['Session', '会话'],
  task: ['Task', '任务'],
  chooseOne: ['Choose…', '请选择…'],
  targets: ['Workspaces that may recall it', '可以想起它的工作区'],
  sealedHint: ['This workspace is sealed, so it shares nothing.', '此工作区已封闭，不与外部共享。'],
  validity: ['Validity and claims', '有效期与断言'],
  valid_from: ['Valid from', '生效时间'],
  valid_to: ['Valid until', '失效时间'],
  expired: ['Expired', '已过期'],
  claims: ['Claims', '断言'],
  claimsHint: [
    'Two memories whose claims differ only in value are flagged as a conflict.',
    '两条记忆的断言仅取值不同时，会被标为冲突。',
  ],
  claimsGo: [
    'New text drops the old claims, unless you edit them too.',
    '修改正文会清除原有断言，除非同时编辑断言。',
  ],
  subject: ['Subject', '主体'],
  predicate: ['Property', '属性'],
  value: ['Value', '取值'],
  qualifier: ['Standing', '性质'],
  addClaim: ['Add a claim', '添加断言'],
  removeClaim: ['Remove this claim', '删除此断言'],
  alreadyKnown: ['That was already remembered', '这条内容已经记住了'],
  revisedByTitle: ['The memory with that title was rewritten', '已改写同标题的记忆'],
  replacedOlder: ['Saved, in place of an older memory', '已保存，并取代了一条旧记忆'],

  editMany: [(n: number) => `Edit ${memories(n)}`, (n: number) => `编辑 ${number(n)} 条记忆`],
  unchanged: ['As it is', '保持不变'],
  addTags: ['Add tags', '添加标签'],
  removeTags: ['Remove tags', '移除标签'],
  changed: [(n: number) => `${memories(n)} changed`, (n: number) => `已修改 ${number(n)} 条记忆`],
  archive: ['Archive', '归档'],
  archived: [(n: number) => `${memories(n)} archived`, (n: number) => `已归档 ${number(n)} 条记忆`],
  forgot: [(n: number) => `${memories(n)} forgotten`, (n: number) => `已忘记 ${number(n)} 条记忆`],
  restored: [(n: number) => `${memories(n)} restored`, (n: number) => `已恢复 ${number(n)} 条记忆`],
  merge: ['Merge', '合并'],
  mergeTitle: [(n: number) => `Merge ${memories(n)}?`, (n: number) => `合并 ${number(n)} 条记忆？`],
  mergeWhy: [
    'The oldest takes the others’ text, tags, links and evidence. They cannot be parted again.',
    '最早的一条将收下其余各条的正文、标签、关联和证据，之后无法再拆开。',
  ],
  merged: ['Merged', '已合并'],
  link: ['Link', '关联'],
  links: ['Links', '关联'],
  linkTo: ['Link to another memory', '关联到另一条记忆'],
  linkKind: ['How they relate', '两者的关系'],
  linkKindHint: [
    'A word or two, such as “depends on”. It may stay empty.',
    '一两个词即可，如“依赖于”。可以留空。',
  ],
  linked: ['Linked', '已关联'],
  unlink: [(name: string) => `Unlink ${name}`, (name: string) => `取消关联 ${name}`],
  unlinked: ['Unlinked', '已取消关联'],
  noLinks: ['None yet. Recall spreads along links.', '还没有关联。回忆会沿着关联扩散。'],
  revoke: ['Revoke', '撤回'],
  revokeTitle: ['Revoke this for good?', '永久撤回？'],
  revokeMemoryWhy: [
    'The memory is quarantined and cannot be restored. Every session that saw it is fenced.',
    '这条记忆将被隔离且无法恢复，见过它的会话都会被隔断。',
  ],
  revokeSourceWhy: [
    'Every memory that quotes this message is quarantined, and tasks that cite it lose their acceptance. Every session that saw it is fenced.',
    '引用这条消息的记忆都将被隔离，引用它的任务需要重新验收，见过它的会话都会被隔断。',
  ],
  revokeSource: ['Revoke this source', '撤回此来源'],
  revoked: [
    (n: number, fenced: number) =>
      `Revoked: ${memories(n)} quarantined, ${counted(fenced, 'session')} fenced`,
    (n: number, fenced: number) => `已撤回：隔离 ${n} 条记忆，隔断 ${fenced} 个会话`,
  ],

  memory: ['Memory', '记忆'],
  inNebula: ['Show in the nebula', '在星云中查看'],
  effective: ['After fading', '衰减后'],
  activation: ['Activation', '激活度'],
  recalled: ['Recalled', '被想起'],
  recalledTimes: [(n: number) => `recalled ${number(n)}×`, (n: number) => `想起 ${number(n)} 次`],
  evidence: ['Evidence', '证据'],
  noEvidence: ['It quotes no message that can be read from here.', '它没有引用这里可查看的消息。'],
  goToQuote: ['Go to the quote', '查看原话'],
  backToThis: ['Go back to this', '回到这一版'],
  wentBack: ['That revision is current again', '已回到那一版'],
  successor: ['Open the memory that took its place', '打开接替它的记忆'],
  isMessage: ['That is a message. Read it in Conversations.', '这是一条消息，请到“对话”中查看。'],
})

export const orders = defineWords({
  updated: ['Last updated', '最近更新'],
  created: ['Newest', '最新创建'],
  weight: ['Most important', '最重要'],
  hits: ['Most recalled', '最常想起'],
})

export const absences = defineWords({
  archived: ['Archived: it is not recalled until you restore it.', '已归档：恢复之前不会被想起。'],
  forgotten: [
    'Forgotten: it is not recalled, and no import brings it back.',
    '已忘记：不会被想起，导入也不会带回。',
  ],
  quarantined: [
    'Quarantined: it or its source was revoked, so it cannot be restored.',
    '已隔离：它或它的来源已被撤回，无法恢复。',
  ],
  superseded: ['Superseded: a later memory corrects it.', '已被取代：有更新的记忆纠正了它。'],
  merged: ['Merged into another memory.', '已并入另一条记忆。'],
})

export const linkKinds = defineWords({
  related: ['', ''],
  conflicts: ['conflicts', '冲突'],
  completes: ['completes', '完成'],
})

export const qualifiers = defineWords({
  self_report: ['Said of oneself', '自述'],
  reported: ['Reported', '转述'],
  uncertain: ['Uncertain', '不确定'],
  denied: ['Denied', '否认'],
  hypothetical: ['Hypothetical', '假设'],
  joke: ['A joke', '玩笑'],
  plan: ['A plan', '计划'],
})
