/** What the waiting page says: English, then Chinese. Statuses are named by their codes. */

/** @type {Record<string, [string, string] | undefined>} */
export const WORDS = {
  starting: ['Starting memory…', '正在启动记忆…'],
  installing: ['Setting up memory', '正在安装记忆'],
  failed: ['Memory is not running', '记忆未运行'],
  stopped: ['Memory has stopped', '记忆已停止'],
  disconnected: ['DSH is not answering.', 'DSH 没有响应。'],
  chatWorks: ['You can keep chatting meanwhile.', '在此期间可以照常对话。'],
  retry: ['Try again', '重试'],

  waiting: ['Waiting for another DSH that is installing it.', '正在等待另一个 DSH 完成安装。'],
  environment: ['Step 1 of 2: making a Python environment.', '第 1 步（共 2 步）：创建 Python 环境。'],
  packages: ['Step 2 of 2: downloading what it needs.', '第 2 步（共 2 步）：下载依赖。'],

  no_python: [
    'Install Python 3.11 or newer from python.org, then try again. If you have it already, set pythonCommand in the plugin’s config to its path.',
    '请从 python.org 安装 Python 3.11 或更新版本，然后重试。如果已经安装，请在插件配置中把 pythonCommand 设为它的路径。',
  ],
  bad_python: [
    'Set pythonCommand in the plugin’s config to the path of Python 3.11 or newer, or remove it.',
    '请在插件配置中把 pythonCommand 设为 Python 3.11 或更新版本的路径，或删除这一项。',
  ],
  no_venv: [
    'This Python cannot make environments. On Debian or Ubuntu, run “sudo apt install python3-venv”, then try again.',
    '这个 Python 无法创建虚拟环境。在 Debian 或 Ubuntu 上请运行“sudo apt install python3-venv”，然后重试。',
  ],
  install_failed: [
    'The install failed. Check the network and free disk space, then try again. If PyPI is hard to reach, set a mirror with “pip config set global.index-url URL”.',
    '安装失败。请检查网络和磁盘空间，然后重试。如果难以访问 PyPI，可用“pip config set global.index-url 镜像地址”设置镜像。',
  ],
  setup_again: [
    'The setup is out of date. Run “starkeep setup dsh” in a terminal, then restart DSH.',
    '安装信息已失效。请在终端运行“starkeep setup dsh”，然后重启 DSH。',
  ],
  not_loopback: [
    'Memory stays on this computer. Set coreUrl in the plugin’s config to http://127.0.0.1:PORT, or remove it.',
    '记忆只保存在本机。请在插件配置中把 coreUrl 设为 http://127.0.0.1:端口，或删除这一项。',
  ],
  not_attached: [
    'Run “starkeep serve”, or remove coreUrl and autoStartCore from the plugin’s config so that it starts by itself.',
    '请运行“starkeep serve”，或从插件配置中删除 coreUrl 和 autoStartCore，让它自行启动。',
  ],
  crashed: [
    'It is being restarted. If this goes on, the reason is below.',
    '正在重新启动。如果一直如此，请查看下面的原因。',
  ],
}
