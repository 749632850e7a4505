"""The neural backend: a small Transformer, run by CTranslate2."""
