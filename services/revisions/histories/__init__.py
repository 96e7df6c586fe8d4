"""Questions to the stored histories. They only read."""
