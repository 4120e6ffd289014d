"""One reader for each public corpus, from its publisher's format to examples."""
