import { ArrowLeft, Sparkle, Telescope } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'

import { useApi } from '../../api/queries'
import { address, setParams, useRoute } from '../../app/routing'
import { Button, classes, Dotted, LinkButton, Loaded, Pager } from '../../ui'
import { named, useWords } from '../../words'
import { day } from '../../words/format'
import { HOSTS } from '../../words/terms'
import styles from './conversations.module.css'
import { Message } from './Message'
import { Remember } from './Remember'
import { useSelection, type Passage } from './selection'
import { words } from './words'

/** One conversation, a page at a time. With a message in the address, the page that holds it. */
export function Reader({ workspace, session }: { workspace: string; session?: string }) {
  const t = useWords(words)
  const { params } = useRoute()
  const body = { workspace, session, message: params.message, page: Number(params.part) || 1 }
  const query = useApi('conversations/read', body)
  const selection = useSelection()
  const [passage, remember] = useState<Passage | null>(null)
  const top = useRef<HTMLElement>(null)
  useEffect(() => {
    if (!params.message && (top.current?.getBoundingClientRect().top ?? 0) < 0)
      top.current?.scrollIntoView()
  }, [session, params.part, params.message])
  const aim = { start: Number(params.start) || 0, stop: Number(params.stop) || 0 }
  return (
    <article ref={top} className={classes('card', styles.reader)}>
      <LinkButton
        small
        tone="quiet"
        icon={ArrowLeft}
        className={styles.back}
        href={address.view('conversations', { q: params.q, page: params.page })}
      >
        {t.back}
      </LinkButton>
      <Loaded query={query}>
        {({
          conversation: { name, title, host, branch, ended, messages, state },
          files,
          page,
          pages,
          said,
        }) => {
          const turnTo = (part: number) =>
            setParams(
              { session: name, in: workspace, part, message: null, start: null, stop: null },
              { push: true },
            )
          return (
            <>
              <header className="stack tight">
                <h2 className="clamp">{title || name}</h2>
                <div className="row apart">
                  <Dotted
                    items={[ended && day(ended), named(HOSTS, host), branch, t.messages(messages)]}
                  />
                  {state.told && (
                    <LinkButton small icon={Telescope} href={address.turns(name, workspace)}>
                      {t.turns}
                    </LinkButton>
                  )}
                </div>
                {files.length > 0 && (
                  <details>
                    <summary className="quiet">{t.files(files.length)}</summary>
                    <pre>{files.join('\n')}</pre>
                  </details>
                )}
                <Pager page={page} pages={pages} onChange={turnTo} />
              </header>
              <ol>
                {said.map(one => (
                  <Message
                    key={one.message.id}
                    {...one}
                    remember={remember}
                    aim={one.message.id === params.message ? aim : null}
                  />
                ))}
              </ol>
              <Pager page={page} pages={pages} onChange={turnTo} />
            </>
          )
        }}
      </Loaded>
      {selection && !passage && (
        <div className={styles.offer}>
          {/* Pressing it must not clear the selection first. */}
          <Button
            tone="primary"
            icon={Sparkle}
            onPointerDown={event => event.preventDefault()}
            onClick={() => remember(selection)}
          >
            {t.rememberSelection}
          </Button>
        </div>
      )}
      {passage && (
        <Remember workspace={workspace} passage={passage} onClose={() => remember(null)} />
      )}
    </article>
  )
}
