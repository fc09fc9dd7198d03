import { defineWords } from '../words'

export const words = defineWords({
  views: ['Views', '视图'],
  daily: ['Daily views', '常用视图'],
  tuning: ['Tuning', '调校'],
  menu: ['More', '更多'],
  skip: ['Skip to the view', '跳到内容'],
  toPaper: ['Paper theme', '纸白主题'],
  toInk: ['Ink theme', '夜墨主题'],
  otherLanguage: ['中文', 'English'],
  motion: ['Motion', '动效'],
  signedOut: ['This page needs a new link', '需要一个新链接'],
  signedOutWhy: [
    'A link works once, and only until Starkeep stops. Run this in a terminal for another.',
    '链接只能用一次，Starkeep 停止后即失效。在终端运行下面的命令即可获得新链接。',
  ],

  session: ['Session', '会话'],
  latest: ['Latest', '最近'],
  followLatest: ['Follow the latest', '跟随最近的会话'],
  noSession: ['No session yet', '还没有会话'],
  window: ['Window', '窗口'],
  windowUnknown: [
    'The host has not said how large the model’s window is.',
    '宿主还没有报告模型窗口的大小。',
  ],
  windowIs: ['The model’s window, in tokens', '模型窗口，以 token 计'],
  quota: ['Quota', '配额'],
  quotaIs: ['The most that a turn is given unasked', '每轮自动提供内容的上限'],
  memories: ['Memories', '记忆'],
  messages: ['Messages', '消息'],
  sessions: ['Sessions', '会话'],
  openTasks: ['Tasks', '任务'],

  outOfDate: ['Some of this page may be out of date.', '页面的部分内容可能已过时。'],
  offline: [
    'Starkeep is not answering, so this may be out of date.',
    'Starkeep 没有响应，页面内容可能已过时。',
  ],
  reload: ['Reload', '重新加载'],
  off: ['Memory is off here: nothing is kept or recalled.', '这里的记忆已关闭：不保存，也不回忆。'],
  turnOn: ['Turn on', '开启'],
  historyFound: [
    'Your earlier conversations are on this machine, and can be recalled too.',
    '这台电脑上有你以前的对话，导入后也能被想起。',
  ],
  seeHistory: ['See what was found', '看看找到了什么'],
  noThanks: ['No, thanks', '不用了'],

  fenced: ['This conversation saw something that was taken back', '这个对话见过已被撤回的内容'],
  fenceChoice: [
    'A clean conversation keeps the task and leaves that behind. If you go on here, it is without memory.',
    '干净的新对话会保留任务，不带那些内容。如果在这里继续，将不再使用记忆。',
  ],
  handOff: ['Start a clean conversation', '开始干净的新对话'],
  handedOff: [
    'Handed off. Open a new chat in your agent to carry on.',
    '已交接。在你的智能体里新开一个对话即可继续。',
  ],
  goOn: ['Go on here', '在这里继续'],
  held: ['Held, not sent', '已保留，尚未发送'],
})
