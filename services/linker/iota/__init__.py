"""The method of the IOTA paper (Musyaffa et al.): translate, preprocess, score all pairs, threshold."""
