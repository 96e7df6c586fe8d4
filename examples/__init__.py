"""Small inputs for each job, which `linkmill demo` runs."""
