import { useEffect, useState } from 'react'

/** The value, once it has stopped changing. */
export function useDebounced<Value>(value: Value, ms = 220) {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms)
    return () => clearTimeout(timer)
  }, [value, ms])
  return settled
}
