"""One reader for each import format, and the export."""
