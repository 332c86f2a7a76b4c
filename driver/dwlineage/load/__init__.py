"""One load: find what changed, read it on all cores, and hand the mappings to the store."""
