/** Runs in DSH's page, as a plain script. It adds the right-hand tab, which frames our own page. */

/** @type {any} */ (window).__ModuleLoader__.load({
  id: 'starkeep',
  factory: (/** @type {(name: string) => any} */ load) => ({
    inject: ['slots', 'sidebarRightTabs'],

    /** @param {any} ctx */
    apply(ctx) {
      const { createElement, useEffect, useRef } = load('react')
      const isChinese = () => document.documentElement.lang.startsWith('zh')
      const title = () => (isChinese() ? '记忆' : 'Memory')
      const description = () => (isChinese() ? '想起了什么，为什么' : 'What was recalled, and why')

      /** @param {{sessionId?: string}} props */
      function Tab({ sessionId = '' }) {
        const frame = useRef(null)
        useEffect(() => {
          /** @param {MessageEvent} event */
          const open = ({ source, origin, data }) => {
            if (source !== frame.current?.contentWindow || origin !== location.origin) return
            ctx.get('uiWorkspace').openSession(data.openSession)
          }
          window.addEventListener('message', open)
          return () => window.removeEventListener('message', open)
        }, [])
        return createElement('iframe', {
          ref: frame,
          title: 'Starkeep',
          src: `/starkeep/?${new URLSearchParams({ session: sessionId })}`,
          style: { width: '100%', height: '100%', border: 0, display: 'block' },
        })
      }

      const tab = { id: 'starkeep', kind: 'starkeep', title }
      const guide = [{ id: 'starkeep', order: 35, title, description }]
      ctx.effect(() => ctx.sidebarRightTabs.register({ ...tab, guide }))
      const slot = 'sidebar.right.pane.tab'
      ctx.slots.inject(slot, () => ctx.slots.register({ name: slot, key: 'starkeep' }, Tab))
    },
  }),
})
