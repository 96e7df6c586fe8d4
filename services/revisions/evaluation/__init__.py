"""Score matching methods against known identities (the paper's section V-B)."""
