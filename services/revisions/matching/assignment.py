"""Maximum-weight matching in a bipartite graph."""

import numpy as np

Edge = tuple[int, int]


def best_matching(weights: dict[Edge, float]) -> list[Edge]:
    """The edges, no two with a common end, of the greatest total weight. Weights are positive."""
    favourites: dict[int, Edge] = {}
    for edge, weight in weights.items():
        if edge[1] not in favourites or weight > weights[favourites[edge[1]]]:
            favourites[edge[1]] = edge
    lefts = {left for left, _ in favourites.values()}
    if len(lefts) == len(favourites):
        return list(favourites.values())  # nobody competes, which is the usual case
    if len({left for left, _ in weights}) == 1:
        return [max(weights, key=weights.__getitem__)]
    return _hungarian(weights)


def _hungarian(weights: dict[Edge, float]) -> list[Edge]:
    from scipy.optimize import linear_sum_assignment  # a third of a second that many runs never need

    edges = np.array(list(weights))
    lefts, rows = np.unique(edges[:, 0], return_inverse=True)
    rights, columns = np.unique(edges[:, 1], return_inverse=True)
    matrix = np.zeros((len(lefts), len(rights)))
    matrix[rows, columns] = list(weights.values())
    chosen_rows, chosen_columns = linear_sum_assignment(matrix, maximize=True)
    chosen = zip(lefts[chosen_rows].tolist(), rights[chosen_columns].tolist(), strict=True)
    return [edge for edge in chosen if edge in weights]
