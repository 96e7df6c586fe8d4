"""The peer's half of iota_measures.py, which runs it in the peer's environment. Prints CPU seconds per pair."""

import json
import sys
import time

import py_stringmatching as peer
from py_stringmatching.similarity_measure.partial_ratio import PartialRatio
from py_stringmatching.similarity_measure.partial_token_sort import PartialTokenSort
from py_stringmatching.similarity_measure.ratio import Ratio
from py_stringmatching.similarity_measure.token_sort import TokenSort


def seconds_per_pair(score, pairs):
    started = time.process_time()
    for ours, theirs in pairs:
        score(ours, theirs)
    return (time.process_time() - started) / len(pairs)


def main():
    task = json.load(sys.stdin)
    corpus = [label.split() for label in task["corpus"]]
    texts = task["pairs"]
    bags = [(ours.split(), theirs.split()) for ours, theirs in texts]
    sets = [(set(ours), set(theirs)) for ours, theirs in bags]
    measures = {
        "bag": (peer.BagDistance().get_sim_score, texts),
        "levenshtein": (peer.Levenshtein().get_sim_score, texts),
        "jaro": (peer.Jaro().get_sim_score, texts),
        "jaro_winkler": (peer.JaroWinkler().get_sim_score, texts),
        "ratio": (Ratio().get_sim_score, texts),
        "partial_ratio": (PartialRatio().get_sim_score, texts),
        "partial_token_sort": (PartialTokenSort().get_sim_score, texts),
        "token_sort": (TokenSort().get_sim_score, texts),
        "cosine": (peer.Cosine().get_sim_score, sets),
        "dice": (peer.Dice().get_sim_score, sets),
        "jaccard": (peer.Jaccard().get_sim_score, sets),
        "overlap": (peer.OverlapCoefficient().get_sim_score, sets),
        "tversky": (peer.TverskyIndex().get_sim_score, sets),
        "generalized_jaccard": (peer.GeneralizedJaccard().get_sim_score, sets),
        "monge_elkan": (peer.MongeElkan().get_raw_score, bags),
        "soft_tfidf": (peer.SoftTfIdf(corpus).get_raw_score, bags),
        "tfidf": (peer.TfIdf(corpus).get_sim_score, bags),
        "soundex": (peer.Soundex().get_sim_score, texts),
        "editex": (peer.Editex().get_sim_score, texts),
    }
    times = {name: min(seconds_per_pair(*each) for _ in range(task["repeats"])) for name, each in measures.items()}
    json.dump(times, sys.stdout)


if __name__ == "__main__":
    main()
