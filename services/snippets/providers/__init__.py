"""Where pages come from. A new provider is one file here that implements `interface.Provider`."""
