import './theme/tokens.css'
import './theme/base.css'

import { createRoot } from 'react-dom/client'

import { logIn } from './api/login'
import { App } from './app/App'

void logIn().then(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />))
