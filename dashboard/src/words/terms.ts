/** The store's vocabulary. Look a value up with `named`. */

import { defineWords } from '.'

export const layers = defineWords({
  core: ['Core', '核心'],
  memory: ['Memory', '记忆'],
  command: ['Command', '指令'],
  capability: ['Capability', '能力'],
  service: ['Service', '服务'],
  data: ['Data', '数据'],
})

export const kinds = defineWords({
  fact: ['Fact', '事实'],
  preference: ['Preference', '偏好'],
  decision: ['Decision', '决定'],
  rule: ['Rule', '规矩'],
  todo: ['Todo', '待办'],
  event: ['Event', '事件'],
  person: ['Person', '人物'],
  project: ['Project', '项目'],
  skill: ['Skill', '技能'],
  other: ['Other', '其它'],
})

export const scopes = defineWords({
  session: ['One session', '单个会话'],
  task: ['One task', '单个任务'],
  workspace: ['This workspace', '本工作区'],
  selected: ['Selected workspaces', '指定工作区'],
  global: ['Everywhere', '全局'],
})

export const statuses = defineWords({
  active: ['Active', '有效'],
  superseded: ['Superseded', '已被取代'],
  merged: ['Merged', '已合并'],
  archived: ['Archived', '已归档'],
  forgotten: ['Forgotten', '已忘记'],
  quarantined: ['Quarantined', '已隔离'],
  revoked: ['Revoked', '已撤回'],
  withheld: ['Withheld', '已隐去'],
  erased: ['Erased', '已抹除'],
})

export const todoStates = defineWords({
  open: ['Open', '待办'],
  parked: ['Parked', '搁置'],
  done: ['Done', '已完成'],
})

export const speakers = defineWords({
  user: ['You', '你'],
  assistant: ['Assistant', '助手'],
  tool: ['Tool', '工具'],
})

export const matchFields = defineWords({
  title: ['title', '标题'],
  tag: ['tag', '标签'],
  body: ['text', '正文'],
  speaker: ['speaker', '说话人'],
})

export const weights = defineWords({
  words: ['Words', '字面'],
  meaning: ['Meaning', '语义'],
  task: ['Task', '任务'],
  importance: ['Importance', '重要度'],
  recency: ['Recency', '新近'],
  pinned: ['Pinned', '置顶'],
})

export const HOSTS = { 'claude-code': 'Claude Code', codex: 'Codex', dsh: 'DSH', mcp: 'MCP' }
export const LAYERS = Object.keys(layers.en)
export const KINDS = Object.keys(kinds.en)
