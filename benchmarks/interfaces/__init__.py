"""Every feature through every interface, on a small store and a large one."""
