- insert:
    - id: probe
      name: probe
