"""The log, transactions, undo, who may see what, and storage. It imports neither Discord nor a feature."""
