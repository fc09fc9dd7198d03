import { Plus, X } from 'lucide-react'

import type { Schemas } from '../../api/client'
import { Button, IconButton, Select, TextField } from '../../ui'
import { useWords } from '../../words'
import { Pair } from '../parts/forms'
import { useText } from '../parts/words'
import styles from './memories.module.css'
import { qualifiers, words } from './words'

type Claim = Schemas['Claim']

const BLANK: Claim = {
  subject: '',
  predicate: '',
  value: '',
  qualifier: 'self_report',
  valid_from: null,
  valid_to: null,
}

export function ClaimFields({
  value,
  onChange,
}: {
  value: Claim[]
  onChange: (claims: Claim[]) => void
}) {
  const t = useText(words)
  const standings = Object.entries(useWords(qualifiers))
  return (
    <>
      {value.map((claim, index) => {
        const field = (name: 'subject' | 'predicate' | 'value' | 'qualifier') => ({
          label: t[name],
          value: claim[name],
          onChange: (typed: string) => onChange(value.with(index, { ...claim, [name]: typed })),
        })
        return (
          <div key={index} className={styles.claim}>
            <Pair>
              <TextField {...field('subject')} />
              <TextField {...field('predicate')} />
              <TextField {...field('value')} />
              <Select options={standings} {...field('qualifier')} />
            </Pair>
            <IconButton
              small
              icon={X}
              label={t.removeClaim}
              onClick={() => onChange(value.toSpliced(index, 1))}
            />
          </div>
        )
      })}
      <div className="row">
        <Button small icon={Plus} onClick={() => onChange([...value, BLANK])}>
          {t.addClaim}
        </Button>
        <span className="quiet">{t.claimsHint}</span>
      </div>
    </>
  )
}
