"""Machine translation of labels. Addresses and keys come from the environment of the process that runs the job."""
