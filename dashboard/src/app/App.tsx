import { QueryClientProvider } from '@tanstack/react-query'

import { signedOut } from '../api/client'
import { connected, useLiveUpdates } from '../api/live'
import { startFolder } from '../api/login'
import { queries } from '../api/queries'
import { Frame } from '../frame/Frame'
import { words } from '../frame/words'
import { Empty, Loaded } from '../ui'
import { Questions } from '../ui/dialogs'
import { Toasts } from '../ui/toasts'
import { useWords } from '../words'
import { useCell } from './cell'
import { useDshChat } from './dsh'
import { inDsh } from './host'
import { SessionProvider } from './session'
import { WorkspaceProvider } from './workspace'

export function App() {
  return (
    <QueryClientProvider client={queries}>
      {useCell(signedOut) ? <SignedOut /> : <SignedIn />}
      <Questions />
      <Toasts />
    </QueryClientProvider>
  )
}

function SignedIn() {
  useLiveUpdates()
  const chat = useDshChat()
  if (useCell(connected) === null) return null
  const openedOn = (folder: string) => (
    <WorkspaceProvider folder={folder}>
      <SessionProvider>
        <Frame />
      </SessionProvider>
    </WorkspaceProvider>
  )
  return inDsh ? (
    <Loaded query={chat}>{({ folder }) => openedOn(folder)}</Loaded>
  ) : (
    openedOn(startFolder.get())
  )
}

function SignedOut() {
  const t = useWords(words)
  return (
    <main>
      <Empty title={t.signedOut} action={<pre>starkeep ui</pre>}>
        {t.signedOutWhy}
      </Empty>
    </main>
  )
}
