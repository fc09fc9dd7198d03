/** Repeatable chance, so that the same store is drawn the same way every time. */

export function hashText(text: string): number {
  let hash = 0
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0
  return hash
}

export class Chance {
  private state: number

  constructor(seed: number) {
    this.state = seed
  }

  /** From 0 up to 1. */
  next(): number {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0)
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
  }

  /** Bell-shaped around 0, with a deviation of 1 and never beyond 3. */
  bell(): number {
    return 2 * (this.next() + this.next() + this.next()) - 3
  }

  among<Item>(items: Item[]): Item {
    return items[Math.floor(this.next() * items.length)] as Item
  }
}
