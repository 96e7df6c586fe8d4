"""What two or more services need. Nothing here imports a service."""
