"""From an aligned corpus to scored tables of rules."""
