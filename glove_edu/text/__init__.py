"""Text input: file readers, tokenization, the vocabulary and the Corpus."""
