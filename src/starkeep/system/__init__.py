"""Where Windows, macOS and Linux differ. The standard library alone, as a failing hook needs it."""
