"""The revisions of the schema. A released one is never edited."""
