"""Names in the model to catalog objects and locals, ending in mappings."""
