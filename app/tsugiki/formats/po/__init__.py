"""The PO files of gettext."""
