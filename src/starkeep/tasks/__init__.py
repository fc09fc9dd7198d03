"""Tasks: the contract, progress, acceptance and binding."""
