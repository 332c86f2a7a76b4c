"""The `dwlineage` command."""
