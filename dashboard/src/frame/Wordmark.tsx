import styles from './Frame.module.css'

export const Wordmark = () => (
  <a href="#/" className={styles.wordmark} aria-label="Starkeep">
    <svg viewBox="0 0 32 32" aria-hidden>
      <circle cx="16" cy="16" r="11.5" fill="none" stroke="currentColor" strokeWidth="0.9" />
      <path
        fill="currentColor"
        d="M16 0c.9 12 4 15.1 16 16-12 .9-15.1 4-16 16-.9-12-4-15.1-16-16 12-.9 15.1-4 16-16z"
      />
    </svg>
    <span>Starkeep</span>
  </a>
)
