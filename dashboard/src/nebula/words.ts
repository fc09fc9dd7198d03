import { language } from '../app/preferences'
import { defineWords, wordsNow } from '../words'
import { counted, number, shortNumber } from '../words/format'
import { kinds, layers } from '../words/terms'
import { type Kind, type Layer, SESSION } from './catalogue'
import type { Facet, TimeUnit } from './grouping'
import type { Naming } from './sky/naming'

export const words = defineWords({
  title: ['Nebula', '星云'],
  view: ['View', '视图'],
  galaxy: ['Galaxy', '小银河'],
  nebula: ['Nebula', '星云'],
  clusters: ['Clusters', '聚类'],
  timeline: ['Timeline', '时间轴'],
  list: ['List', '列表'],
  conversation: ['Conversation', '对话'],
  conversations: ['Conversations', '对话'],
  others: ['Others', '其余'],
  everything: ['Everything', '全部'],
  focus: ['Focus', '当前焦点'],
  memoryCount: [
    (count: number) => counted(count, 'memory', 'memories'),
    (count: number) => `${number(count)} 条记忆`,
  ],
  linkCount: [
    (count: number) => counted(count, 'link'),
    (count: number) => `${number(count)} 条关联`,
  ],
  sessionCount: [
    (count: number) => counted(count, 'conversation'),
    (count: number) => `${number(count)} 段对话`,
  ],
  messageCount: [
    (count: number) => counted(count, 'message'),
    (count: number) => `${number(count)} 条消息`,
  ],
  starCount: [
    (count: number) => counted(count, 'star'),
    (count: number) => `${number(count)} 颗星`,
  ],
  showing: [
    (shown: number, all: number) => `${number(shown)} of ${number(all)} shown`,
    (shown: number, all: number) => `显示 ${number(shown)} / ${number(all)}`,
  ],
  showAll: ['Show all', '显示全部'],

  search: ['Search like your agent', '像智能体那样搜索'],
  results: ['Results', '搜索结果'],
  hitCount: [
    (count: number) => counted(count, 'hit'),
    (count: number) => `${number(count)} 条命中`,
  ],
  bestHits: [
    (count: number) => `The best ${count} hits`,
    (count: number) => `最相关的 ${count} 条`,
  ],
  hitsElsewhere: [
    (count: number) => `${count} outside this view`,
    (count: number) => `${count} 条不在当前画面`,
  ],
  noHits: ['Nothing matches. Try other words.', '没有找到。换个说法试试。'],
  inField: [(field: string) => ` in ${field}`, (field: string) => `（${field}）`],
  byLink: ['by association', '由联想得到'],
  score: ['Score', '得分'],

  filters: ['Filters', '筛选'],
  overview: ['Overview', '概览'],
  details: ['Details', '详情'],
  rotate: ['Turn by itself', '自动旋转'],
  rearrange: ['Arrange anew', '重新布局'],
  refresh: ['Refresh', '刷新'],
  zoomIn: ['Zoom in', '放大'],
  zoomOut: ['Zoom out', '缩小'],
  picture: ['Picture of the memories', '记忆星图'],
  keys: [
    'Arrows move between stars, Page Down steps through them, Enter opens and Escape goes back. Shift with an arrow turns; + and − zoom.',
    '方向键在星之间移动，Page Down 逐个查看，回车打开，Esc 返回。Shift 加方向键旋转，+ 和 − 缩放。',
  ],
  openGroup: ['Open it to look closer', '点开细看'],
  linksOnPointing: ['Links show when you point at a star', '指向一颗星即可看到它的关联'],
  noWebGl: [
    'WebGL is off, so this is the plain chart. Turn on hardware acceleration in the browser for the full sky.',
    'WebGL 不可用，现在是简化星图。在浏览器里开启硬件加速即可看到完整星空。',
  ],
  legend: ['How to read it', '图例'],
  legendWeight: ['Larger weighs more', '越大权重越高'],
  legendGlow: ['Lately recalled', '最近被想起'],
  legendFaded: ['Fading from disuse', '久未使用，正在淡去'],

  layers: ['Layers', '层级'],
  kinds: ['Kinds', '类型'],
  pinnedOnly: ['Pinned only', '只看置顶'],
  status: ['Status', '状态'],
  sort: ['Sort the list by', '列表排序'],
  updated: ['Changed', '更新时间'],
  weight: ['Weight', '权重'],
  hits: ['Recalled', '命中次数'],
  size: ['Star size', '星的大小'],
  density: ['Names', '名称密度'],
  none: ['None', '无'],
  totals: ['Totals', '总计'],
  memories: ['Memories', '记忆'],
  links: ['Links', '关联'],
  pinned: ['Pinned', '置顶'],
  isolated: ['Unlinked', '孤立'],
  todos: ['Todos', '待办'],
  fresh: ['New in 7 days', '7 天内新增'],
  shares: ['By layer', '各层占比'],
  latest: ['Lately changed', '最近更新'],

  activation: ['Activation', '激活度'],
  fadedTo: [(weight: string) => `${weight} now`, (weight: string) => `现为 ${weight}`],
  times: [(count: number) => counted(count, 'time'), (count: number) => `${number(count)} 次`],
  created: ['Created', '创建时间'],
  lastRecalled: ['Last recalled', '上次想起'],
  never: ['Never', '从未'],
  scope: ['Scope', '范围'],
  source: ['In your words', '原话'],
  goToQuote: ['Go to the quote', '跳到原话'],
  linked: ['Linked', '关联的记忆'],
  sameLayer: ['Same layer', '同层'],
  sameTag: ['Same tag', '同标签'],
  history: ['History and scope', '历史与范围'],
  readConversation: ['Read the conversation', '阅读这段对话'],
  matchingMessages: ['Matching messages', '命中的消息'],
  link: ['Link', '关联'],
  unlink: [(name: string) => `Unlink ${name}`, (name: string) => `取消与“${name}”的关联`],

  newMemory: ['New memory', '新建记忆'],

  empty: ['A clear sky', '星空还是空的'],
  emptyWhy: [
    'Every conversation, and everything worth remembering from it, becomes a star here. Talk to your agent, or start with one of these.',
    '每段对话、每件值得记住的事，都会成为这里的一颗星。去和智能体聊聊，或者从下面开始。',
  ],
  importHistory: ['Import history', '导入历史'],
  onlySessions: [
    'These stars are your conversations, and your agent can already recall them. Memories join them when you ask it to remember something.',
    '这些星是你的对话，智能体已经可以回想它们。当你说“记住……”，记忆就会加入其中。',
  ],
  allHidden: ['The filters hide everything', '筛选条件隐藏了所有的星'],
})

export const layerName = (layer: Layer) =>
  layer === SESSION ? wordsNow(words).conversations : wordsNow(layers)[layer]
export const kindName = (kind: Kind) =>
  kind === SESSION ? wordsNow(words).conversation : wordsNow(kinds)[kind]

const CLOCK = { hour: 'numeric', minute: '2-digit' } as const
const DATE_FORMATS = {
  year: { year: 'numeric' },
  month: { year: 'numeric', month: 'short' },
  day: { month: 'short', day: 'numeric' },
  hour: CLOCK,
  minute: CLOCK,
} satisfies Record<TimeUnit, Intl.DateTimeFormatOptions>
const formats = new Map<string, Intl.DateTimeFormat>()

function dateFormat(unit: TimeUnit) {
  const key = language.get() + unit
  const format = formats.get(key) ?? new Intl.DateTimeFormat(language.get(), DATE_FORMATS[unit])
  formats.set(key, format)
  return format
}

export function facetName(facet: Facet): string {
  switch (facet.by) {
    case 'layer':
      return layerName(facet.layer)
    case 'kind':
      return facet.kind === SESSION ? layerName(SESSION) : kindName(facet.kind)
    case 'tag':
      return `#${facet.tag}`
    case 'rest':
      return wordsNow(words).others
    case 'time':
      return dateFormat(facet.unit).formatRange(facet.from, facet.to - 1)
  }
}

export const naming: Naming = {
  facet: facetName,
  count: shortNumber,
  tick(date, stepDays) {
    const isMidnight = date.getHours() + date.getMinutes() === 0
    return dateFormat(
      stepDays > 360 ? 'year' : stepDays > 27 ? 'month' : isMidnight ? 'day' : 'minute',
    ).format(date)
  },
}
