"""The grammar of sentences, which running text, comments and side files share."""
