export default function Budgets() {
  return null
}
