"""Markdown: CommonMark, with the extensions that documentation sites use."""
