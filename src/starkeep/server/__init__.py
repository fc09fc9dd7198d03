"""The HTTP server: parse, call the API, format."""
