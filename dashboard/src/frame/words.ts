import { defineWords } from '../words'

export const words = defineWords({
  views: ['Views', '视图'],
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
})
