from dwlineage.load.workers import batches


def test_large_tasks_go_first_and_alone_and_small_ones_together():
    sizes = [1] * 500 + [4000, 5000] + [1] * 500
    first, second, *rest = batches(sizes, workers=2)
    assert (first, second) == ([501], [500])
    assert len(rest) < 100
    assert sorted(each for batch in rest for each in batch) == [*range(500), *range(502, 1002)]


def test_tasks_of_no_known_size_keep_their_order():
    assert list(batches([0, 0, 0], workers=2)) == [[0], [1], [2]]
