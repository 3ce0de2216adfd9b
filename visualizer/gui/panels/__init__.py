"""Getting points in, and keeping them safe: opening, pasting, generating, saving and recovery."""
