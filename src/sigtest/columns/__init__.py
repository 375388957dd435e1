"""Reading a long frame: which column plays which role, what was measured, and the schema."""
