"""Tokens, tags, dependencies, trees and empty categories."""
