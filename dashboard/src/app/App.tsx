import { QueryClientProvider } from '@tanstack/react-query'

import { signedOut } from '../api/client'
import { useLiveUpdates } from '../api/live'
import { startFolder } from '../api/login'
import { queries } from '../api/queries'
import { Frame } from '../frame/Frame'
import { words } from '../frame/words'
import { Empty } from '../ui'
import { Questions } from '../ui/dialogs'
import { Toasts } from '../ui/toasts'
import { useWords } from '../words'
import { useCell } from './cell'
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
  return (
    <WorkspaceProvider folder={startFolder.get()}>
      <Frame />
    </WorkspaceProvider>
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
