"""What happens at a table, and who may do it. Each function that takes a `Transaction` is one transaction."""
