"""A reader for each format that only an import meets. The hosts' logs are one level up."""
