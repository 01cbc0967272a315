"""Tokens, stop words, languages and clean-up. Strings in, strings and arrays out."""
