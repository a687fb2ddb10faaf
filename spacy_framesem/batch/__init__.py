"""A corpus run: files in, one function from records to records, and one ordered writer."""
