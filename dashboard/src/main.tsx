import './theme/tokens.css'
import './theme/base.css'

import { createRoot } from 'react-dom/client'

import { logIn } from './api/login'
import { App } from './app/App'

// A new link pasted over this page changes only the fragment, which loads nothing.
addEventListener('hashchange', () => location.hash.startsWith('#login=') && location.reload())

void logIn().then(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />))
