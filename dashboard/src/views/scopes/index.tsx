export default function Scopes() {
  return null
}
