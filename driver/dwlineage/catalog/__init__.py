"""One catalog over all files of all sources, made from what each file declares."""
