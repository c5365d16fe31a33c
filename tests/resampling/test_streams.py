import numpy as np
import pytest
from scipy import stats

from statspec.r_stream import RStream
from statspec.resampling import default_reps, generator
from statspec.resampling.streams import Block


def test_r_stream_is_rs_through_a_mix_of_calls(from_r):
    for r in from_r["draws"]:
        block = Block(slice(0, 1), RStream(r["seed"]))
        assert (block.choices(12, 7)[0] + 1).tolist() == r["among_7"]
        assert (block.permutations(9)[0] + 1).tolist() == r["order_9"]
        assert (block.permutations(1)[0] + 1).tolist() == r["order_1"]
        for among in (64, 32769, 100000):
            assert (block.choices(12, among)[0] + 1).tolist() == r[f"among_{among}"]
        assert (block.permutations(70000)[0, -12:] + 1).tolist() == r["end_of_order_70000"]
        assert block.signs(12)[0].tolist() == r["signs"]


def test_r_stream_does_not_depend_on_the_blocks():
    whole, parts = RStream(1), RStream(1)
    assert np.array_equal(whole.permutations(5, 33), np.vstack([parts.permutations(k, 33) for k in (2, 3)]))
    assert np.array_equal(whole.choices(5, 9, 33), np.vstack([parts.choices(k, 9, 33) for k in (2, 3)]))


@pytest.mark.parametrize("n", [2, 256, 257, 513, 3000, 32769])
def test_r_permutations_are_single_choices_among_the_items_left(n):
    whole, single = RStream(n), RStream(n)
    pool, picked = list(range(n)), []
    while pool:
        index = single.choices(1, 1, len(pool)).item()
        pool[index], pool[-1] = pool[-1], pool[index]
        picked.append(pool.pop())
    assert whole.permutations(1, n)[0].tolist() == picked
    assert np.array_equal(whole.choices(1, 9, 1000), single.choices(1, 9, 1000))


def test_each_seed_and_name_has_its_own_stream():
    keys = [(1, "a"), (1, "b"), (-1, "a"), (-(2**31), "a"), (1, "a", 0), (1, "a0")]
    firsts = [generator(*key).random() for key in keys]
    assert len(set(firsts)) == len(keys)
    assert firsts == [generator(*key).random() for key in keys]


@pytest.mark.parametrize("n", [2, 6, 7, 30, 500])
def test_counts_are_multinomial(n):
    reps = 20_000
    counts = Block(slice(0, reps), generator(n, "test")).resamples(n).counts
    assert (counts.sum(axis=1) == n).all()
    assert stats.chisquare(counts.sum(axis=0)).pvalue > 0.001
    top = min(n, 5)
    expected = np.append(stats.binom.pmf(range(top), n, 1 / n), stats.binom.sf(top - 1, n, 1 / n))
    for column in (0, n - 1):
        seen = np.bincount(np.minimum(counts[:, column], top), minlength=top + 1)
        assert stats.chisquare(seen, reps * expected).pvalue > 0.001
    # Independent Poisson counts would give a half of the rows twice this variance.
    half = n // 2
    assert counts[:, :half].sum(axis=1).var() == pytest.approx(half * (1 - half / n), rel=0.05)


def test_the_order_drawn_agrees_with_the_counts():
    resamples = Block(slice(0, 3), generator(1, "test")).resamples(5)
    assert np.array_equal(np.bincount(resamples.first_drawn(2), minlength=5), resamples.counts[2])


def test_signs_are_fair():
    signs = Block(slice(0, 4001), generator(1, "test")).signs(7)
    assert set(signs.ravel()) == {-1, 1}
    assert np.allclose(signs.T @ signs / 4001, np.eye(7), atol=0.06)


@pytest.mark.parametrize(
    ("n", "p", "reps"),
    [(3_333, 20, 10_000), (3_334, 20, 9_000), (33_333, 20, 1_000), (33_334, 20, None), (10**6, 20, None)],
)
def test_default_reps_follow_the_documented_rule(n, p, reps):
    assert default_reps(n, p) == reps


@pytest.mark.parametrize("sizes", [[1, 2, 5, 16], [1, 16, 17, 400]])
def test_a_count_tables_draws_have_the_moments_of_its_observations(sizes):
    sizes, block = np.array(sizes), Block(slice(0, 40_000), generator(1, "moments"))
    counts, signs, n = block.row_resamples(sizes).counts, block.mean_signs(sizes), sizes.sum()
    assert (counts.sum(axis=1) == n).all()
    assert counts.mean(axis=0) == pytest.approx(sizes, rel=0.02)
    assert counts.var(axis=0) == pytest.approx(sizes * (1 - sizes / n), rel=0.04)
    assert signs.mean(axis=0) == pytest.approx(0, abs=0.02)
    assert signs.var(axis=0) == pytest.approx(1 / sizes, rel=0.04)
