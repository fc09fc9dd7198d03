import { type KeyboardEvent, useId, useState } from 'react'

import { SearchBox, toast } from '../ui'
import { useWords } from '../words'
import { describeError } from '../words/errors'
import { HitLine } from './lines'
import styles from './Nebula.module.css'
import type { Found, Search } from './useSearch'
import { words } from './words'

const LISTED = 8

/** `drops` lists the best hits under the box. */
export function SearchField({
  search,
  drops,
  onOpen,
}: {
  search: Search
  drops: boolean
  onOpen: (found: Found) => void
}) {
  const t = useWords(words)
  const id = useId()
  const [wanted, setWanted] = useState(false)
  const [active, setActive] = useState(0)
  const listed = (wanted && drops && search.found?.slice(0, LISTED)) || []
  const remark = search.error
    ? describeError(search.error)
    : drops && search.found?.length === 0 && t.noHits

  function open(found: Found | undefined) {
    if (!found) return
    setWanted(false)
    onOpen(found)
  }
  function onKeyDown(event: KeyboardEvent) {
    // These keys also serve to pick a word in an input method.
    if (event.nativeEvent.isComposing) return event.stopPropagation()
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step) {
      event.preventDefault()
      setWanted(true)
      setActive(listed.length && (active + step + listed.length) % listed.length)
    } else if (event.key === 'Enter') {
      search.settle().then(
        found => open(found[active] ?? found[0]),
        error => toast(describeError(error), { failed: true }),
      )
    } else if (event.key === 'Escape' && search.text) {
      event.stopPropagation()
      search.setText('')
    }
  }

  return (
    <div className={styles.search}>
      <SearchBox
        label={t.search}
        value={search.text}
        role="combobox"
        autoComplete="off"
        aria-controls={id}
        aria-expanded={listed.length > 0}
        aria-activedescendant={listed[active] && `${id}${active}`}
        onChange={text => {
          search.setText(text)
          setWanted(true)
          setActive(0)
        }}
        onKeyDown={onKeyDown}
        onFocus={() => setWanted(true)}
        onBlur={() => setWanted(false)}
      />
      <ul
        id={id}
        role="listbox"
        aria-label={t.results}
        hidden={!listed.length}
        className={styles.drop}
        onMouseDown={event => event.preventDefault()}
      >
        {listed.map((found, index) => (
          <li
            key={found.hit.id}
            id={`${id}${index}`}
            role="option"
            aria-selected={index === active}
            onClick={() => open(found)}
          >
            <HitLine hit={found.hit} />
          </li>
        ))}
      </ul>
      {wanted && remark && (
        <p role="status" className={styles.drop}>
          {remark}
        </p>
      )}
    </div>
  )
}
