"""gRPC plumbing: both ends of a job's call, and the client of the store."""
