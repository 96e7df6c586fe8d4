"""What people decide about pairs: kept in a graph of its own, and laid over whatever a method proposes."""
