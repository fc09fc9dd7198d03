import { useState } from 'react'

import { useApi } from '../../api/queries'
import { classes, Highlight, Loaded, TextField, useDebounced } from '../../ui'
import { useWords } from '../../words'
import { bytes } from '../../words/format'
import styles from './turn.module.css'
import { words } from './words'

export function TryPrompt({ workspace }: { workspace: string }) {
  const t = useWords(words)
  const [typed, setTyped] = useState('')
  const prompt = useDebounced(typed).trim()
  const query = useApi('preview', prompt ? { workspace, prompt } : null, { keep: true, slow: true })
  return (
    <section className={classes('card stack', styles.trial)}>
      <TextField label={t.tryPrompt} hint={t.tryWhy} value={typed} onChange={setTyped} />
      {prompt && (
        <Loaded query={query}>
          {({ text, hits }) => (
            <>
              {!hits.length && <p className="quiet">{t.nothingRecalled}</p>}
              <ul className="ruled">
                {hits.map(hit => (
                  <li key={hit.id}>
                    <p className="clamp">
                      <Highlight text={hit.text} words={hit.why.matched.map(match => match.word)} />
                    </p>
                  </li>
                ))}
              </ul>
              {text && (
                <details className={styles.exact}>
                  <summary className="quiet">
                    {t.exact} · {bytes(new Blob([text]).size)}
                  </summary>
                  <pre>{text}</pre>
                </details>
              )}
            </>
          )}
        </Loaded>
      )}
    </section>
  )
}
