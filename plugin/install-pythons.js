/** Where people's Pythons are. A desktop app's PATH has few of these places. */

import path from 'node:path'

// Those that every dependency has wheels for come first.
const MINORS = [13, 12, 11, 14]
const CONDAS = ['miniconda3', 'anaconda3', 'miniforge3']

/**
 * @typedef {{platform: string, env: NodeJS.ProcessEnv, userHome: string}} Machine
 */

/**
 * Absolute paths to try, best first. Most will not exist.
 * @param {Machine} machine
 */
export function likelyPythons(machine) {
  return [...new Set(machine.platform === 'win32' ? onWindows(machine) : onUnix(machine))]
}

/**
 * Where a program of this name could be. The working directory is never searched.
 * @param {string} name
 * @param {Machine} machine
 */
export function onPath(name, { platform, env }) {
  const { delimiter, isAbsolute, join } = platform === 'win32' ? path.win32 : path.posix
  const file = platform === 'win32' ? name.replace(/(\.exe)?$/i, '.exe') : name
  const folders = (env.PATH ?? '').replaceAll('"', '').split(delimiter)
  return folders.filter(folder => isAbsolute(folder)).map(folder => join(folder, file))
}

/**
 * The Store's placeholder may be among them. Given arguments, it fails and opens nothing.
 * @param {Machine} machine
 */
function onWindows(machine) {
  const { join } = path.win32
  const { env, userHome } = machine
  const local = env.LOCALAPPDATA ?? join(userHome, 'AppData', 'Local')
  const roaming = env.APPDATA ?? join(userHome, 'AppData', 'Roaming')
  const roots = [join(local, 'Programs', 'Python'), env.PROGRAMFILES ?? 'C:\\Program Files']
  const folders = [
    join(userHome, 'pipx', 'venvs', 'starkeep', 'Scripts'),
    join(local, 'pipx', 'pipx', 'venvs', 'starkeep', 'Scripts'),
    join(roaming, 'uv', 'tools', 'starkeep', 'Scripts'),
    ...MINORS.flatMap(minor => roots.map(root => join(root, `Python3${minor}`))),
    join(local, 'Python', 'bin'),
    ...CONDAS.map(conda => join(userHome, conda)),
  ]
  return [
    ...['python', 'python3', 'py'].flatMap(name => onPath(name, machine)),
    ...folders.map(folder => join(folder, 'python.exe')),
    join(local, 'Programs', 'Python', 'Launcher', 'py.exe'),
    join(env.SYSTEMROOT ?? 'C:\\Windows', 'py.exe'),
    ...MINORS.map(minor => join(userHome, '.local', 'bin', `python3.${minor}.exe`)),
  ]
}

/** @param {Machine} machine */
function onUnix(machine) {
  const { join } = path.posix
  const { platform, env, userHome } = machine
  const tools = ['.local/pipx/venvs', '.local/share/pipx/venvs', '.local/share/uv/tools']
  const mac = [
    '/opt/homebrew/bin',
    '/usr/local/bin',
    '/opt/local/bin',
    ...MINORS.map(minor => `/Library/Frameworks/Python.framework/Versions/3.${minor}/bin`),
    ...CONDAS.map(conda => `/opt/${conda}/bin`),
  ]
  const folders = [
    env.PATH,
    ...(platform === 'darwin' ? mac : []),
    ...tools.map(tool => join(userHome, tool, 'starkeep/bin')),
    ...['.local/bin', '.pyenv/shims', ...CONDAS.map(conda => `${conda}/bin`)].map(folder =>
      join(userHome, folder),
    ),
  ]
  const widened = { ...machine, env: { PATH: folders.join(':') } }
  const names = [...MINORS.map(minor => `python3.${minor}`), 'python3', 'python']
  // Apple's is 3.9, or a placeholder that opens a dialog about developer tools.
  const isApples = (/** @type {string} */ file) =>
    platform === 'darwin' && file.startsWith('/usr/bin/')
  return names.flatMap(name => onPath(name, widened)).filter(file => !isApples(file))
}
