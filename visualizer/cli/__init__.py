"""The command line: from arguments to a document, and from the document to a window, JSON, text or a file."""
