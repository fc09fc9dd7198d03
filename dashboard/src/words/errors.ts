import { defineWords, named, wordsNow } from '.'
import { ApiError } from '../api/client'
import { language } from '../app/preferences'

/** These say all that there is to say. */
const whole = defineWords({
  unreachable: [
    'Starkeep is not answering. Is it still running?',
    'Starkeep 没有响应。它还在运行吗？',
  ],
  identity_required: ['Run “starkeep ui” for a new link.', '请运行“starkeep ui”获取新链接。'],
})

/** The server explains in English, so Chinese gets the gist first. */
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

export function describeError(error: unknown) {
  const message = error instanceof Error ? error.message : String(error)
  const code = error instanceof ApiError ? error.code : ''
  if (Object.hasOwn(whole.en, code)) return named(wordsNow(whole), code)
  if (language.get() === 'en') return message
  return `${Object.hasOwn(GISTS, code) ? named(GISTS, code) : '出错了'}：${message}`
}
