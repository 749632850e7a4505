"""Excel workbooks, whose text is also data: `dependence.py` finds what a translation must not change."""
