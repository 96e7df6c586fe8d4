"""What people and feed readers fetch over HTTP. It reads the store by SPARQL, and loads no model."""
