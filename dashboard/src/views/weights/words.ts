import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

export const words = defineWords({
  lead: [
    'Weights reorder what is relevant; they never make anything relevant. Try a draft before you keep it.',
    '权重只调整相关结果的先后，不会让无关的内容变得相关。先试一试草稿，再决定是否保存。',
  ],
  sliders: ['Weights', '权重'],
  half_life_days: ['Half-life of recency', '新近的半衰期'],
  days: [(n: number) => counted(n, 'day'), (n: number) => `${number(n)} 天`],
  redundancy: ['Penalty for repeats', '重复惩罚'],
  repeats: ['Repeats', '重复'],
  meaningOff: ['Embeddings are off, so this goes to words.', '语义嵌入未开启，这部分计入字面。'],
  saveVersion: ['Save version', '保存为新版本'],
  trial: ['Trial', '试一试'],
  query: ['Try a question', '输入一个问题试试'],
  limit: ['Results', '结果数'],
  top: [(n: number) => `Top ${n}`, (n: number) => `前 ${n} 条`],
  asked: ['Asked lately', '最近问过'],
  current: ['Current', '当前'],
  draft: ['Draft', '草稿'],
  ask: ['Ask something', '问点什么'],
  askWhy: [
    'Its hits are ranked under the saved weights and under your draft, side by side. Nothing is saved.',
    '同一个问题的结果会按已保存的权重和你的草稿并排排序，不会保存任何内容。',
  ],
  noHits: ['Nothing is relevant to that.', '没有相关的内容。'],
  rose: [(n: number) => `up ${n}`, (n: number) => `上升 ${n} 位`],
  fell: [(n: number) => `down ${n}`, (n: number) => `下降 ${n} 位`],
  entered: ['new', '新进'],
  dropped: ['drops out', '落出'],
  versions: ['Versions', '版本'],
  version: [
    (n: number) => (n ? `Version ${n}` : 'Defaults'),
    (n: number) => (n ? `第 ${n} 版` : '默认值'),
  ],
  inUse: ['In use', '使用中'],
  load: ['Load as draft', '载入草稿'],
  rollBack: ['Roll back', '回滚'],
  rolledBack: ['Rolled back', '已回滚'],
})

export const meanings = defineWords({
  words: ['How well its words match.', '字面匹配的程度。'],
  meaning: ['How close it is in meaning.', '意思上的接近程度。'],
  task: ['It belongs to the task of the session at the top.', '它是否属于顶部所选会话的任务。'],
  importance: ['Its own importance, after fading.', '它自身衰减后的重要度。'],
  recency: ['How lately it was said or changed.', '最近是否提到或修改过。'],
  pinned: ['It is pinned.', '它是否被置顶。'],
})
