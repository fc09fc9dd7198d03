import { Languages, Moon, Orbit, Sun } from 'lucide-react'

import { chosen, useLanguage, useMotion, useTheme } from '../app/preferences'
import { Button, IconButton } from '../ui'
import { useWords } from '../words'
import { words } from './words'

export function Preferences() {
  const t = useWords(words)
  const [isInk, isEnglish, moves] = [useTheme() === 'ink', useLanguage() === 'en', useMotion()]
  return (
    <div className="row apart">
      <Button
        small
        tone="quiet"
        icon={Languages}
        onClick={() => chosen.language.set(isEnglish ? 'zh' : 'en')}
      >
        {t.otherLanguage}
      </Button>
      <div className="row">
        <IconButton
          small
          icon={Orbit}
          label={t.motion}
          aria-pressed={moves}
          onClick={() => chosen.motion.set(moves ? 'off' : 'on')}
        />
        <IconButton
          small
          icon={isInk ? Sun : Moon}
          label={isInk ? t.toPaper : t.toInk}
          onClick={() => chosen.theme.set(isInk ? 'paper' : 'ink')}
        />
      </div>
    </div>
  )
}
