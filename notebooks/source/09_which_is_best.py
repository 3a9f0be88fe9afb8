# %% [markdown]
# # 09 · Which is best, and why
#
# **You know several ways to make word vectors. Which one should you use?**
#
# Each of them has won a contest in some paper. In this lesson you will
#
# - see how the ranking changes as the text grows;
# - run a fair contest, and tell a real lead from luck;
# - find out why GloVe is weak on a small text, and repair it.
#
# *About 60 minutes, and 40 more for "Going deeper". You need lessons 04 and 06 to 08.*

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.datasets import wikipedia
from glove_edu.lessons.lesson09 import (
    compute_paired_interval,
    create_ranking_explorer,
    plot_accuracy_by_corpus_size,
    plot_evaluation_protocol,
    plot_prediction_histograms,
    plot_seed_scores,
)

# %% [markdown]
# ## The rules of a fair contest
#
# It is easy to favour a method without meaning to. You try many settings for your favourite, and
# few for the others. Or you choose its settings with the same questions that give the final score.
# These rules prevent both mistakes.

# %% name="evaluation_protocol"
plot_evaluation_protocol()

# %% [markdown]
# Settings such as the window are also called *hyperparameters*, and choosing them is called
# **tuning**. Questions that are kept aside until the end are **held out**.
#
# **Quick question.** You try 100 settings, and report the best score on the practice test. Why is
# that score probably too high?

# %% [markdown] tags=["reveal"]
# Every score is partly luck. The best of 100 is likely to be one of the lucky ones, and its luck
# will not come back on new questions.

# %% [markdown]
# ## The contest on Wikipedia
#
# We ran six methods by these rules, with 50 numbers for each word.
#
# | method | what it fits | what it does with pairs that never meet |
# |:--|:--|:--|
# | PPMI + SVD (`LSA`) | log(count / count by chance), or 0 if that is negative | fits them as 0 |
# | GloVe | log(count), with the weight $f$ | leaves them out |
# | GloVe with zeros | the same, with this course's repair, which you will meet below | pulls them down weakly |
# | skip-gram, CBOW | guesses of nearby words | pushes them down, as noise |
# | fastText | skip-gram, with pieces of words | pushes them down, as noise |
#
# PPMI stands for *positive pointwise mutual information*. If a pair meets 20 times as often as
# chance would give, its PPMI is $\log 20 = 3$. Here it takes the place of lesson 01's
# $\log(1 + X)$.
#
# The runs took too long for a lesson, so here are their recorded scores, on about 6,000 held-out
# analogies. On the largest text, each method kept the window that had won on 16 million tokens.
#
# **Predict:** will the order of the methods be the same for 3 million tokens as for 187 million?

# %% name="accuracy_by_corpus_size"
runs = [run for run in wikipedia.load_scores() if run["chosen"]]
plot_accuracy_by_corpus_size(runs)


# %% tags=["claim"]
def table(test):
    return {
        m: [r[test]["score"] for r in runs if r["method"] == m] for m in {r["method"] for r in runs}
    }


by = table("odd analogies")
assert (
    max(by, key=lambda m: by[m][0]) == "fastText"
    and min(by, key=lambda m: by[m][2]) == "PPMI + SVD"
)
assert by["PPMI + SVD"][0] > max(by[m][0] for m in ("GloVe", "skip-gram", "CBOW"))
assert by["PPMI + SVD"][2] - by["PPMI + SVD"][1] < 0.03 and by["GloVe"][2] > 3 * by["GloVe"][0]
assert all(0.47 < by[m][2] < 0.55 for m in by if m != "PPMI + SVD")
assert all(z > g for z, g in zip(by["GloVe with zeros"], by["GloVe"], strict=True))
ends = np.array([r["SimLex"]["interval"] for r in runs if r["tokens"] < 1e7])
assert (
    ends[:, 0].max() < ends[:, 1].min()
    and table("SimLex")["fastText"][0] < table("SimLex")["CBOW"][0]
)

# %% [markdown]
# It is not the same. **A ranking depends on the amount of text.**
#
# - On a small text, fastText is far ahead. Over half of these questions are about word endings, and
#   only fastText can see spelling.
# - On the small text, the SVD is as good as GloVe and word2vec, but it gains very little after 16
#   million tokens.
# - On the large text, the other five end between 47% and 54%, far above the SVD. GloVe's score has
#   more than tripled.
#
# A ranking also depends on the test. SimLex is a second held-out test, in which people rated how
# alike two words are. WordSim was a part of our practice test. Each bar below is lesson 06's 95%
# interval. These runs had one seed each, so do not trust small gaps.
#
# **Try it.** Choose 3 million tokens. Does fastText still lead on SimLex? And on WordSim?

# %% name="method_ranking"
create_ranking_explorer(runs)

# %% [markdown] tags=["reveal"]
# On SimLex all the bars overlap, so no method has a clear lead. On WordSim, fastText has 0.45 where
# the best have 0.63. So its lead on analogies does not carry over to these tests of meaning.

# %% tags=["claim"]
smallest = {method: round(scores[0], 2) for method, scores in table("WordSim").items()}
assert (smallest["fastText"], max(smallest.values())) == (0.45, 0.63)
assert smallest["GloVe"] < smallest["PPMI + SVD"] - 0.1

# %% [markdown]
# ## A contest that we can run here
#
# Now we follow the same rules on one million tokens of the dictionary, with four methods. First
# comes tuning. Each method tries three windows, and WordSim is the practice test. This cell and the
# next each take 10 to 30 seconds.

# %% name="window_tuning" tags=["nbval-ignore-output"]
corpus = ge.datasets.load_corpus("webster").sample(1_000_000)
counts = {window: ge.count_cooccurrences(corpus, window) for window in (2, 5, 10)}
methods = {
    "PPMI + SVD": lambda window, seed: ge.LSA(random_state=seed).fit(counts[window]),
    "GloVe": lambda window, seed: ge.GloVe(random_state=seed).fit(counts[window]),
    "GloVe with zeros": lambda window, seed: ge.GloVe.with_zeros(random_state=seed).fit(
        counts[window]
    ),
    "skip-gram": lambda window, seed: ge.Word2Vec(window=window, random_state=seed).fit(corpus),
}

practice = {}
for name, train in methods.items():
    practice[name] = {w: ge.evaluate.similarity(train(w, 0).vectors_).score for w in counts}
    print(f"{name:17}", *(f"window {w}: {score:.2f}  " for w, score in practice[name].items()))

# %% tags=["claim"]
assert practice["PPMI + SVD"][10] - practice["PPMI + SVD"][2] > 0.17
assert (
    practice["PPMI + SVD"][2] < practice["skip-gram"][2] - 0.05
    and practice["PPMI + SVD"][10] > practice["skip-gram"][10]
)

# %% [markdown]
# Look at the SVD and skip-gram. With a window of 2, skip-gram is ahead, and with a window of 10 the
# SVD is ahead. Someone who tried only one window could "prove" either result.
#
# Now each method gets its best window and three new seeds. Only now do we open the held-out test,
# which is the course's analogies.

# %% name="seed_scores"
results = {}
for name, train in methods.items():
    best = max(practice[name], key=practice[name].get)
    results[name] = [ge.evaluate.analogies(train(best, seed).vectors_) for seed in (1, 2, 3)]
plot_seed_scores(results, max_score=0.25)

# %% [markdown]
# The dots show one kind of luck, from the random start. (The library's fast SVD has one too.) The
# other kind is the choice of questions. To measure that, we bootstrap the *difference* between two
# methods, and we ask both the same resampled questions. If its interval includes 0, the lead may be
# luck.

# %% name="paired_intervals" tags=["nbval-ignore-output"]
for rival in "GloVe", "GloVe with zeros":
    low, high = compute_paired_interval(results["PPMI + SVD"], results[rival])
    print(f"The SVD's lead over {rival} is between {100 * low:.0f} and {100 * high:.0f} points.")

# %% tags=["claim"]
assert compute_paired_interval(results["PPMI + SVD"], results["GloVe"])[0] > 0.05 and low < 0 < high
assert compute_paired_interval(results["GloVe with zeros"], results["GloVe"])[0] > 0.05
assert min(results, key=lambda name: results[name][0].score) == "GloVe"

# %% [markdown]
# This test cannot separate the SVD from GloVe with zeros. But plain GloVe is really behind here. In
# the first contest, with another text and another test, it was as good as the SVD on analogies,
# though not on WordSim.
#
# ### Quiz · What may we conclude?
#
# Does this lesson support each claim? Answer with a list of four values, each `True` or `False`.
#
# 1. On one million tokens of the dictionary, the SVD solves more analogies than plain GloVe.
# 2. So the GloVe paper, which found GloVe better than the SVD, must be wrong.
# 3. If all three seeds of one method beat all three of another, it will also win on new questions.
# 4. A method's window can change who wins.

# %%
# BEGIN SOLUTION
sound_conclusions = [True, False, False, True]
# END SOLUTION

# %%
check("sound_conclusions", sound_conclusions)

# %% [markdown] tags=["hint"]
# For each claim, find the picture or the table that would show it. What did we hold fixed?

# %% [markdown] tags=["solution"]
# The interval shows 1, and the table of windows shows 4. The paper had six billion tokens, and the
# order changes with size. Seeds say nothing about other questions.

# %% [markdown]
# ## What the empty cells know
#
# Why is GloVe behind? The SVD fits every cell, and skip-gram's noise words push apart the pairs
# that never meet. But GloVe leaves out the empty cells, and in this small text that is 99% of all
# cells. It is never told that two words did *not* meet.
#
# Let us ask both kinds of GloVe for their predictions, in some empty cells and in some non-zero
# cells.

# %% name="prediction_histograms"
models = {name: methods[name](10, 0) for name in ["GloVe", "GloVe with zeros"]}
plot_prediction_histograms(models, counts[10])

# %% tags=["claim"]
from glove_edu.lessons.lesson09 import sample_predictions

X = counts[10].matrix
assert 0.985 < 1 - X.nnz / X.shape[0] ** 2 < 0.995 and np.median(X.data) < 1
in_order = [np.mean(np.less(*sample_predictions(m, counts[10]))) for m in models.values()]
empty, seen = sample_predictions(models["GloVe"], counts[10])
assert 1.6 < np.exp(seen.mean() - empty.mean()) < 2.4
assert in_order[0] < 0.8 and in_order[1] > 0.9
# The control: each change alone, with the same ridge and epochs.
equal = {"ridge": 3, "epochs": 6}
changes = [
    {},
    {"target": "shifted"},
    {"target": "log", "zero_weight": 0.003},
    {"zero_weight": 0.003},
]
*halves, both = (
    [
        ge.evaluate.analogies(ge.GloVe(random_state=s, **equal, **change).fit(counts[10]).vectors_)
        for s in range(3)
    ]
    for change in changes
)
assert all(compute_paired_interval(both, half)[0] > 0.03 for half in halves)
assert 1.7 < np.mean([r.score for r in both]) / np.mean([r.score for r in halves[0]]) < 2.3
assert all(compute_paired_interval(half, halves[0])[1] < 0.04 for half in halves[1:])

# %% [markdown]
# On the left, the two hills overlap a lot. GloVe expects only about twice the count for two words
# that met as for two that never did. On the right, the hills have come apart. The repair has two
# parts.
#
# **1. New targets, with room for "never".** We pretend that an empty cell holds a tiny count,
# 0.0001, whose logarithm is −9.2. Then we add 9.2 to every target, so that an empty cell's target
# is 0.
#
# | count | never | 0.1 | 1 | 100 |
# |:--|:-:|:-:|:-:|:-:|
# | old target | none | −2.3 | 0 | 4.6 |
# | new target | 0 | 6.9 | 9.2 | 13.8 |
#
# **2. A weak pull towards 0**, on every cell. One empty cell proves little, so the pull is very
# weak. But there are very many of them. The same vectors must serve all the cells, so the
# predictions for the non-zero cells are dragged down too. That is why the green hill on the right
# lies below their new targets. We accept this, since we want good vectors and not exact
# predictions.
#
# Neither part helps alone:
#
# - Without the pull, the empty cells are still left out.
# - With the old targets, a pull towards 0 would put "never" *above* a count of 0.1.
#
# Together they about double the score, when the other settings are equal. (`with_zeros` also trains
# for longer, with a stronger penalty on long vectors.) So the empty cells do explain the gap. On
# Wikipedia's 187 million tokens the gain is smaller, from 47% to 52%.

# %% tags=["claim"]
assert ge.GloVe.with_zeros().objective.compute_targets(np.array([0, 0.1, 1, 100])).round(
    1
).tolist() == [
    0,
    6.9,
    9.2,
    13.8,
]
assert np.mean([r.score for r in results["GloVe with zeros"]]) > 2 * np.mean(
    [r.score for r in results["GloVe"]]
)
assert (round(by["GloVe"][2], 2), round(by["GloVe with zeros"][2], 2)) == (0.47, 0.52)

# %% [markdown]
# ## What you learnt
#
# - A fair contest gives every method the same tuning, and ends with a held-out test.
# - The amount of text, the settings and the method can each change the result a lot.
# - On a small text, GloVe needs to learn from its empty cells.
#
# | if you have | start with |
# |:--|:--|
# | everyday language, and little text of your own | pretrained vectors |
# | about a million tokens | `LSA` or `GloVe.with_zeros` |
# | many millions of tokens | `GloVe.with_zeros` or `Word2Vec` |
# | many word forms, or spelling mistakes | `FastText` |
#
# Next: [10 · Your own text](10_your_own_text.ipynb), a whole project from start to finish.
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### Exercise 1 · Is the lead real?
#
# Write the bootstrap of a difference. `right_a` and `right_b` hold a 1 or a 0 for each question.
# Each row of `draws` is a new test: question numbers, drawn at random with repeats. Find A's score
# minus B's on each of those tests. Return the low end and the high end of the middle 95% of the
# differences.


# %%
def paired_interval(right_a, right_b, draws):
    # BEGIN SOLUTION
    differences = (right_a - right_b)[draws].mean(axis=1)
    return np.percentile(differences, [2.5, 97.5])
    # END SOLUTION


# %%
check("paired_interval", paired_interval)

# %% [markdown] tags=["hint"]
# `right_a[draws]` has a row for each imaginary test. Finish with `np.percentile`.

# %% [markdown] tags=["solution"]
# A question that both get right, or both get wrong, adds nothing to the difference. Our analogies
# reuse pairs of words, so they are not independent. The library draws such questions together, and
# so should a serious comparison.

# %% [markdown]
# ### Exercise 2 · Choose your winner
#
# `a` and `b` are two methods' scores. Each is a pair: the score on questions about meaning, and the
# score on questions about word form. Each method leads on one part. What share of a test must be
# about word form, for their totals to be equal?


# %%
def tipping_share(a, b):
    # BEGIN SOLUTION
    meaning_gap, form_gap = a[0] - b[0], a[1] - b[1]
    return meaning_gap / (meaning_gap - form_gap)
    # END SOLUTION


# %%
check("tipping_share", tipping_share)

# %% [markdown] tags=["hint"]
# A total is $(1 - p) \times$ meaning $+\; p \times$ form. Set the two totals equal.

# %% [markdown] tags=["solution"]
# Below this share one method is "the best", and above it the other is. Neither model has changed.
# An answer outside 0 to 1 means that one method leads on both parts.

# %% [markdown]
# ### The loss with zeros, and why it is fast
#
# Write $s_{ij}$ for a cell's prediction. The library's target is $\log(1 + X_{ij} / 0.0001)$. It is
# 0 for an empty cell, and for a real count it is very nearly $\log X_{ij} + 9.2$. So it keeps the
# ratios between counts, which lesson 04's $\log(1 + X)$ did not. To GloVe's loss we add the pull
# below.
#
# $$0.003 \sum_{\text{all } i, j} a_i\, a_j\, s_{ij}^2$$
#
# If two rare words never met, that may be chance. If two common words never met, it means
# something. So each word has a share, $a_i$, which grows with the number of its non-zero cells.
#
# This sum seems to need all $V^2$ cells, but it does not. Join each vector with its bias, as
# $u_i = (w_i, b_i, 1)$ and $\tilde u_j = (\tilde w_j, 1, \tilde b_j)$, so that
# $s_{ij} = u_i \cdot \tilde u_j$. Leave out the shares for now. The square of a sum has one term
# for each pair of its parts, so
# $(u_i \cdot \tilde u_j)^2 = \sum_{m,n} u_{im} u_{in}\, \tilde u_{jm} \tilde u_{jn}$. In each term,
# one half depends only on $i$ and the other only on $j$. So we can add over each separately:
#
# $$\sum_{i,j} (u_i \cdot \tilde u_j)^2 = \sum_{m,n} \Big(\sum_i u_{im} u_{in}\Big) \Big(\sum_j \tilde u_{jm} \tilde u_{jn}\Big)$$
#
# Here $m$ and $n$ run over only $d + 2$ numbers. In numpy, the first bracket is `words.T @ words`,
# where row $i$ of `words` is $u_i$.
#
# ### Exercise 3 · Put the shares back
#
# Return $\sum_{i,j} a_i\, a_j\, (u_i \cdot \tilde u_j)^2$, without building any $V \times V$ table.
# `words` and `contexts` have a row for each word, and `a` holds the shares.


# %%
def all_cells_term(words, contexts, a):
    # BEGIN SOLUTION
    return np.sum(((words.T * a) @ words) * ((contexts.T * a) @ contexts))
    # END SOLUTION


# %%
check("all_cells_term", all_cells_term)

# %% [markdown] tags=["hint"]
# $a_i$ goes inside the first bracket, and $a_j$ inside the second. `words.T * a` scales each word's
# column.

# %% [markdown] tags=["solution"]
# This works because a cell's weight is a product, $a_i a_j$. With a free weight for each empty
# cell, we would have to visit them all.

# %% [markdown]
# ### Open task · Was it really fair?
#
# Find something in our two contests that could still favour one method. How would you repair it?

# %% [markdown] tags=["reveal"]
# Here are three answers. We tuned only the window, and the library's other defaults were chosen
# with tests like these in view. We fixed the dimension at 50, and some methods may gain more than
# others from 300. And we did not give the methods equal time. To repair any of these, give every
# method the same number of extra tries, and judge on questions that nobody has seen.

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("09")

# %% [markdown]
# ## Further reading
#
# - Levy, Goldberg and Dagan (2015), [Improving Distributional Similarity with Lessons Learned from
#   Word Embeddings](https://aclanthology.org/Q15-1016/), ran a much larger contest. With equal
#   tuning, no method was best on every test.
# - The GloVe paper's best SVD used $\log(1 + X)$, as in lesson 01, and not PPMI.
# - Hu, Koren and Volinsky (2008), *Collaborative Filtering for Implicit Feedback Datasets*, and
#   Shazeer, Doherty, Evans and Waterson (2016), [Swivel](https://arxiv.org/abs/1602.02215):
#   learning from empty cells.
# - Hill, Reichart and Korhonen (2015), *SimLex-999*.
