import { defineWords } from '../../words'
import { counted, number } from '../../words/format'

export const words = defineWords({
  lead: [
    'A workspace is a project: a git repository with its clones, or a folder.',
    '一个工作区就是一个项目：一个 git 仓库连同它的克隆，或一个文件夹。',
  ],
  filter: ['Find a workspace', '查找工作区'],
  holds: [
    (memories: number, messages: number) =>
      `${counted(memories, 'memory', 'memories')} · ${counted(messages, 'message')}`,
    (memories: number, messages: number) =>
      `${number(memories)} 条记忆 · ${number(messages)} 条消息`,
  ],
  on: ['Memory is on', '记忆已开启'],
  onWhy: ['While off, nothing is kept or recalled.', '关闭期间不保存，也不回忆。'],
  sealed: ['Sealed', '封存'],
  sealedWhy: [
    'It shares nothing, and uses no outside endpoint.',
    '不与其它工作区共享，也不使用外部接口。',
  ],
  sealTitle: ['Seal this workspace?', '封存这个工作区？'],
  sealBody: [
    'Sessions that saw a memory which they may then no longer read get no more memory.',
    '如果某个会话见过此后无权读取的记忆，它将不再获得记忆。',
  ],
  seal: ['Seal', '封存'],
  rename: ['Rename', '重命名'],
  name: ['Name', '名称'],
  attach: ['Add a folder', '添加文件夹'],
  folder: ['Folder', '文件夹'],
  folderWhy: [
    'Its full path, such as the place that the project moved to.',
    '完整路径，例如项目搬去的新位置。',
  ],
  merge: ['Merge', '合并'],
  mergeInto: ['Merge into', '合并到'],
  mergeWhy: [
    'Everything here moves there. This cannot be undone.',
    '这里的一切都会移过去。此操作无法撤销。',
  ],
  export: ['Export', '导出'],
  exportAll: ['Export everything', '全部导出'],
  erase: ['Erase', '抹除'],
  eraseTitle: [(name: string) => `Erase ${name}?`, (name: string) => `抹除 ${name}？`],
  eraseText: ['Erase a text', '抹除一段文字'],
  text: ['Text to erase', '要抹除的文字'],
  textWhy: [
    'Such as a password. It is removed from every record that repeats it, in all workspaces.',
    '例如一个密码。它会从所有工作区中每一条含有它的记录里被移除。',
  ],
  typeName: [
    (name: string) => `Type “${name}” to confirm`,
    (name: string) => `输入“${name}”以确认`,
  ],
  preview: ['Preview', '预览'],
})
