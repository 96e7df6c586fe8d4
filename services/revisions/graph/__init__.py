"""Identity graphs in PROV-O: their IRIs, how they are written, and how they are read back."""
