"""Four standard classifiers as baselines, given the same measurements as our model."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.naive_bayes import BernoulliNB
from sklearn.tree import DecisionTreeClassifier


def baseline_scores(
    rows: np.ndarray, classes: np.ndarray, test_rows: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    """Each classifier's name and its scores, test rows by classes. All classes weigh the same."""
    classifiers = {
        # On standard scores, its features are whether each measurement is above average.
        "naive Bayes": BernoulliNB(fit_prior=False),
        "decision tree": DecisionTreeClassifier(
            max_depth=4, criterion="entropy", class_weight="balanced", random_state=0
        ),
        "logistic regression": LogisticRegression(class_weight="balanced", max_iter=1000),
        "perceptron": Perceptron(class_weight="balanced", random_state=0),
    }
    for name, classifier in classifiers.items():
        classifier.fit(rows, classes)
        if hasattr(classifier, "predict_proba"):
            yield name, classifier.predict_proba(test_rows)
        else:
            margins = classifier.decision_function(test_rows)
            yield name, margins if margins.ndim == 2 else np.column_stack([-margins, margins])
