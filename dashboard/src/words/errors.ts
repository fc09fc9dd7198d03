import { defineWords, named, wordsNow } from '.'
import { ApiError } from '../api/client'
import { language } from '../app/preferences'
import CHINESE from './errors.zh.json'
import { statuses } from './terms'

/** These say all that there is to say. */
const whole = defineWords({
  unreachable: [
    'Starkeep is not answering. Is it still running?',
    'Starkeep 没有响应。它还在运行吗？',
  ],
  identity_required: ['Run “starkeep ui” for a new link.', '请运行“starkeep ui”获取新链接。'],
})

/** What the server's messages name in English. */
const NAMES = {
  ...statuses.zh,
  'characters of text': '正文字数',
  'characters of title': '标题字数',
  'characters in a tag': '单个标签字数',
  tags: '标签数',
  claims: '断言数',
  title: '标题',
  goal: '目标',
  constraints: '硬性约束',
  acceptance: '验收标准',
  next_action: '下一步',
}

/** In the table, `{}` is any text in the server's message, and `{0}` is the first such text. */
function inChinese(message: string) {
  for (const [english, chinese] of Object.entries(CHINESE)) {
    const pattern = english.replace(/[.()]/g, '\\$&').replaceAll('{}', '(.+?)')
    const parts = new RegExp(`^${pattern}$`, 's').exec(message)?.slice(1)
    if (parts) return chinese.replace(/\{(\d)\}/g, (_, at) => named(NAMES, parts[Number(at)] ?? ''))
  }
}

/** For a message that the table lacks, which follows in English. */
const GISTS = {
  invalid: '输入有误',
  validation_error: '输入有误',
  bad_file: '无法读取文件',
  forbidden: '不允许这样做',
  not_found: '找不到这条记录',
  revision_conflict: '它已在别处被修改',
  verification_required: '还有验收项未通过',
  invalid_evidence: '证据无效',
  too_large: '内容太大',
  store_damaged: '记忆库已损坏',
  store_too_new: '记忆库来自更新的版本',
  store_unavailable: '记忆库暂时不可用',
}

/** For a message of the server's that comes without a code. */
export const describeProblem = (message: string) =>
  (language.get() === 'zh' && inChinese(message)) || message

export function describeError(error: unknown) {
  const message = error instanceof Error ? error.message : String(error)
  const code = error instanceof ApiError ? error.code : ''
  if (Object.hasOwn(whole.en, code)) return named(wordsNow(whole), code)
  if (language.get() === 'en') return message
  const gist = Object.hasOwn(GISTS, code) ? named(GISTS, code) : '出错了'
  return inChinese(message) ?? `${gist}：${message}`
}
