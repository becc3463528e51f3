"""Reading Python without running it: a cell's statements, and which of them an answer needs."""
