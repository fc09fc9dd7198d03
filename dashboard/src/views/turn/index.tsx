export default function Turn() {
  return null
}
