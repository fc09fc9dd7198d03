import { lazy } from 'react'

import { defineWords } from '../words'
import type { ViewName } from './routing'

export const VIEWS = {
  nebula: lazy(() => import('../nebula')),
  turn: lazy(() => import('../views/turn')),
  tasks: lazy(() => import('../views/tasks')),
  review: lazy(() => import('../views/review')),
  memories: lazy(() => import('../views/memories')),
  conversations: lazy(() => import('../views/conversations')),
  scopes: lazy(() => import('../views/scopes')),
  weights: lazy(() => import('../views/weights')),
  activity: lazy(() => import('../views/activity')),
  budgets: lazy(() => import('../views/budgets')),
  workspaces: lazy(() => import('../views/workspaces')),
  welcome: lazy(() => import('../views/welcome')),
} satisfies Record<ViewName, unknown>

export const DAILY: ViewName[] = ['nebula', 'turn', 'tasks', 'review', 'memories', 'conversations']
export const TUNING: ViewName[] = [
  'scopes',
  'weights',
  'budgets',
  'activity',
  'workspaces',
  'welcome',
]

export const viewNames = defineWords({
  nebula: ['Nebula', '星云'],
  turn: ['This turn', '这一轮'],
  tasks: ['Tasks', '任务'],
  review: ['Review', '待确认'],
  memories: ['Memories', '记忆库'],
  conversations: ['Conversations', '对话'],
  scopes: ['Broadcast and scopes', '广播与范围'],
  weights: ['Weight lab', '权重实验室'],
  activity: ['Activity', '运行记录'],
  budgets: ['Budgets and capture', '预算与收录'],
  workspaces: ['Workspaces', '工作区'],
  welcome: ['Import history', '导入历史'],
})

export const isView = (name: string): name is ViewName => Object.hasOwn(VIEWS, name)
