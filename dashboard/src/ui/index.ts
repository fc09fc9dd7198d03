export { Button, IconButton, LinkButton } from './buttons'
export { classes } from './classes'
export { confirm, Dialog, FormDialog } from './dialogs'
export {
  Checkbox,
  SearchBox,
  Segmented,
  Select,
  Slider,
  Switch,
  TextArea,
  TextField,
  type Option,
} from './fields'
export { Badge, Dotted, Highlight, layerColour, Meter, Notice, Star, When } from './marks'
export { Page, Pager, Section } from './page'
export { Empty, Failure, Loaded, Loading } from './states'
export { toast } from './toasts'
export { useDebounced } from './useDebounced'
