"""The tree of a forest that a derivation used."""

from collections.abc import Callable

from tsugiki.analysis.trees.display import Constituent
from tsugiki.analysis.trees.forest import Forest
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.t2s.covering import cover_score, new_covering
from tsugiki.core.arrays import NONE


def winning_tree(
    forest: Forest, best: Derivations, label_name: Callable[[int, bool], str | None]
) -> Constituent:
    """Nodes that `label_name(symbol, is_leaf)` does not name are opened up.

    A word that was cut in two is still one leaf."""
    covering = new_covering(forest)
    nodes, branches = forest.nodes.tolist(), forest.branches.tolist()
    built: dict[int, list[Constituent]] = {}

    def join(node: int, children: list[Constituent]) -> list[Constituent]:
        is_leaf = all("token" in child and child["token"] == children[0].get("token") for child in children)
        name = None if nodes[node][2] == NONE else label_name(nodes[node][2], is_leaf)
        if is_leaf:
            return [{"label": name or children[0]["label"], "token": children[0]["token"]}]
        return [{"label": name, "children": children}] if name else children

    def fragment(node: int) -> list[Constituent]:
        piece = best.pieces[covering.piece_at[nodes[node][0]]]
        if piece["end"] != nodes[node][1]:
            left, right, _ = branches[covering.choices[node]]
            return join(node, fragment(left) + fragment(right))
        if piece["node"] != NONE:
            return built[node]
        return join(node, [{"label": "X", "token": int(piece["token"])}])

    steps = best.steps[0, : best.step_counts[0]]
    for step in steps[::-1]:  # children first
        node = int(step["beam"])
        if step["match"] == NONE:
            built[node] = join(
                node, [part for child in step["children"][:2] for part in built[steps[child]["beam"]]]
            )
        else:
            cover_score(forest, best.pieces, best.matches[step["match"]], node, covering)
            built[node] = fragment(node)
    return built[len(nodes) - 1][0]
