"""Raw text in and out: sentences, protected spans, markup, numbers, case and spacing."""
