"""Keep, Workspace and Session: the surface that every interface calls."""
