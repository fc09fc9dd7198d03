import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

export const words = defineWords({
  lead: [
    'Who may recall each memory, and who is told when it changes.',
    '每条记忆谁能想起，它变化时又会通知谁。',
  ],
  memories: ['Memories', '记忆'],
  subscriptions: ['Subscriptions', '订阅'],
  subscriptionsWhy: [
    'A subscribed session gets one line on its next turn when a broadcast memory changes. It changes nothing about what the session may read.',
    '广播的记忆变化后，已订阅的会话会在下一轮收到一行提示。订阅与否不影响会话能读到什么。',
  ],
  broadcast: ['Broadcast', '广播'],
  subscribe: [(name: string) => `Subscribe ${name}`, (name: string) => `订阅：${name}`],
  subscribeAll: ['Subscribe all', '全部订阅'],
  unsubscribeAll: ['Unsubscribe all', '全部退订'],
  broadcastOf: [(name: string) => `Broadcast ${name}`, (name: string) => `广播：${name}`],
  onlyBroadcast: ['Only broadcast', '只看广播的'],
  changeScope: ['Change the scope', '更改范围'],
  narrowing: [
    'A session that saw it and may no longer read it is fenced.',
    '见过它、却不再有权读取的会话将被隔断。',
  ],
  reaches: [
    (n: number) => (n ? `Reaches ${counted(n, 'session')}` : 'Reaches no session yet'),
    (n: number) => (n ? `可达 ${number(n)} 个会话` : '尚未触达任何会话'),
  ],
  told: [
    (n: number) => `${number(n)} told of changes`,
    (n: number) => `变化时通知 ${number(n)} 个`,
  ],
})
