from echochamber.panels.camps.grams import WordStream


def test_a_negation_reaches_to_the_end_of_its_clause_only():
    stream = WordStream(["not very fair, but fair", "fair not", "fair"])
    negated = stream.after(stream.where("not".__eq__))[stream.where("fair".__eq__)]
    assert negated.tolist() == [True, False, False, False]
