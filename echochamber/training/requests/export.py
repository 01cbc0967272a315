"""A fitted request model as the plain arrays that the panel loads."""

from dataclasses import fields
from typing import Any

import numpy as np

from echochamber.panels.bundle import Bundle
from echochamber.panels.requests.model import RECEPTIONS, RequestModel
from echochamber.panels.requests.trees import DEPTH, Trees


def to_bundle(model: RequestModel, evaluation: dict[str, Any]) -> Bundle:
    arrays = {"rarity": model.terms.rarity}
    arrays |= _flatten(model.scale, "scale") | _flatten(model.population, "population")
    for view, view_model in model.views.items():
        arrays |= _flatten(view_model, view.name)
    facts = {
        "terms": model.terms.names,
        "period": model.period,
        "base_rate": model.base_rate,
        "class_shares": [model.class_shares[size] for size in RECEPTIONS],
        "evaluation": evaluation,
    }
    return Bundle(arrays, facts)


def export_trees(booster: Any) -> Trees:
    """From a fitted `GradientBoostingRegressor` that is no deeper than `DEPTH`."""
    fitted = [stage[0].tree_ for stage in booster.estimators_]
    shape = (len(fitted), 2 ** (DEPTH + 1) - 1)
    trees = Trees(
        np.zeros(shape, np.int8),
        np.zeros(shape),
        np.zeros((*shape, 2), np.int8),
        np.zeros(shape, np.float32),
    )
    share_of_start = booster.init_.constant_.item() / len(fitted)
    for index, tree in enumerate(fitted):
        nodes = np.arange(tree.node_count)
        children = np.column_stack([tree.children_left, tree.children_right])
        trees.column[index, nodes] = tree.feature.clip(0)
        trees.threshold[index, nodes] = tree.threshold
        trees.children[index, nodes] = np.where(children < 0, nodes[:, None], children)
        trees.value[index, nodes] = share_of_start + booster.learning_rate * tree.value.ravel()
    return trees


def _flatten(part: Any, name: str) -> dict[str, np.ndarray]:
    """The arrays in nested dataclasses, under dotted names."""
    if isinstance(part, np.ndarray):
        return {name: part}
    inner = (_flatten(getattr(part, field.name), f"{name}.{field.name}") for field in fields(part))
    return {key: array for arrays in inner for key, array in arrays.items()}
