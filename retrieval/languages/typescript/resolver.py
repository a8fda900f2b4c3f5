"""TypeScript finds its modules as JavaScript does."""

from retrieval.languages.javascript.resolver import LanguageResolver

__all__ = ["LanguageResolver"]
