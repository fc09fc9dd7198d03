# Defaults are in plugin/config.js, because a user's own row replaces this one's config whole.
- insert:
    - id: starkeep
      name: starkeep
