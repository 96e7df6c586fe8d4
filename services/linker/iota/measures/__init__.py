"""The paper's 19 string measures. Each scores a whole block of pairs at once."""
