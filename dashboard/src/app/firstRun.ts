import { storedCell } from './cell'

/** Set once the owner has imported their history, or said no. */
export const welcomed = storedCell('welcomed')
