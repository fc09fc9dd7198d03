/** A change is made from inside one workspace, so a mixed selection takes one call for each. */
export async function inEachHome<Item, Result>(
  items: Item[],
  homeOf: (item: Item) => string,
  work: (workspace: string, items: Item[]) => Promise<Result>,
) {
  const results: Result[] = []
  for (const home of new Set(items.map(homeOf))) {
    results.push(
      await work(
        home,
        items.filter(item => homeOf(item) === home),
      ),
    )
  }
  return results
}

export const idsOf = (items: { id: string }[]) => items.map(({ id }) => id)
