"""What an editor does with stored snippets: read and follow them, add, hide and judge them, and learn from that."""
