"""Syntax-based statistical translation for English, Japanese and Chinese."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsugiki.translator import Translator

__all__ = ["Translator"]
__version__ = "0.2.0"

# ONNX Runtime reports to Microsoft unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> object:
    if name == "Translator":
        from tsugiki.translator import Translator

        return Translator
    raise AttributeError(f"module 'tsugiki' has no attribute {name!r}")
