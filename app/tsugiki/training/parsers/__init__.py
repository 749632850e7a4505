"""Training the taggers and parsers: a large teacher labels text, and compact networks learn from it."""
