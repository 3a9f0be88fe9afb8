# %% [markdown]
# # 05 · Training
#
# **How do random numbers turn into word meanings?**
#
# You have a loss and its gradients. In this lesson you will
#
# - write a complete GloVe trainer, in three short functions;
# - run it on Wikipedia's counts, and let it solve analogies;
# - meet the library's trainer, which handles much larger vocabularies.
#
# *About 75 minutes, and 60 more for "Going deeper". You need lesson 04, and numpy's indexing. If
# you skip an exercise, the training will still run, with the course's own answer in its place.*

# %%
import numpy as np
from threadpoolctl import threadpool_limits

import glove_edu as ge
from glove_edu.course import check, get_answer_or_solution, progress
from glove_edu.datasets import wikipedia
from glove_edu.lessons.lesson05 import (
    Projector,
    compute_mean_loss,
    compute_weights,
    create_als_stepper,
    create_analogy_explorer,
    create_gradient_descent_stepper,
    create_training_explorer,
    plot_step_sizes,
    plot_tile,
)

# %% [markdown]
# ## One cell pulls two vectors
#
# Training repeats one move: work out the gradient, and take a small step against it. This is
# **gradient descent**. The size of the step is set by the **learning rate**, $\eta$ ("eta").
#
# Here is a single cell, with two-dimensional vectors and no biases. Press **Next**. The black
# arrows are the pulls, drawn larger than life. Each is parallel to the other vector. Then drag the
# count to 0.4. The target is now negative, and the pulls become pushes.

# %% name="gradient_steps"
create_gradient_descent_stepper()

# %% [markdown]
# Lesson 04 gave us these pulls. With the weighted error $R_{ij} = f(X_{ij})\, e_{ij}$, one step is
#
# $$w_i \leftarrow w_i - \eta\, R_{ij}\, \tilde w_j \qquad \tilde w_j \leftarrow \tilde w_j - \eta\, R_{ij}\, w_i$$
#
# In code, the whole idea is one short loop.

# %%
w, w_tilde, target = np.array([1.1, 0.1]), np.array([-0.1, 0.9]), np.log(8)
f, learning_rate = 1, 0.12
for _ in range(30):
    R = f * (w @ w_tilde - target)
    w, w_tilde = w - learning_rate * R * w_tilde, w_tilde - learning_rate * R * w
print(f"dot product: {w @ w_tilde:.2f}, target: {target:.2f}")

# %% tags=["claim"]
assert abs(w @ w_tilde - target) < 0.005
ends = []
for rate in 0.001, 0.6:
    u, v = np.array([1.1, 0.1]), np.array([-0.1, 0.9])
    for _ in range(30):
        u, v = u - rate * (u @ v - target) * v, v - rate * (u @ v - target) * u
        ends.append(u @ v - target)
assert ends[29] < -1.8 and ends[-1] * ends[-2] < 0 and min(np.abs(ends[-2:])) > 0.3

# %% [markdown]
# The dot product has reached its target. <span class="in-notebook">**Try** other learning
# rates.</span> With 0.001, the steps are too small to get there. With 0.6, they jump over the
# target again and again.
#
# ## Many cells at once
#
# We have 16 million cells, and a Python loop over them would be very slow. One step for all the
# cells at once would be fast in numpy, but each pass over the counts would then move the vectors
# only once. So we cut $X$ into square **tiles**, and take one step for each tile. Every vector then
# takes 40 steps for the same work. A tile of 100 by 100 needs only the vectors of its own 100 rows
# and 100 columns. The picture shows a smaller one.

# %% name="tile"
wiki = wikipedia.load_counts()
plot_tile(wiki, wikipedia.load_parameters(), rows=slice(4, 8), columns=slice(8, 12))

# %% [markdown]
# We shuffle the words once, so that each tile has a mix of common and rare words. Then we work out
# a matrix `f` of all the weights, and a matrix `log_X` of all the targets. An empty cell gets a
# target of 0, which does no harm, because its weight is 0.

# %%
order = np.random.default_rng(0).permutation(4000)
words, X = [wiki.words[i] for i in order], wiki.X[order][:, order]

f = compute_weights(X, x_max=100, alpha=0.75)
log_X = np.log(np.where(X > 0, X, 1))

# %% [markdown]
# ### Exercise 1 · The errors of a tile
#
# Return the matrix $R$ for one tile, without a loop. Its cell $(i, j)$ is
#
# $$R_{ij} = f_{ij}\, \big(w_i \cdot \tilde w_j + b_i + \tilde b_j - \log X_{ij}\big)$$
#
# All the arguments are already cut to the tile. `W @ W_tilde.T` holds all the dot products, and
# `b[:, None]` turns `b` into a column.
#
# | argument | `f`, `log_X` | `W` | `W_tilde` | `b` | `b_tilde` |
# |:--|:--|:--|:--|:--|:--|
# | shape | (rows, columns) | (rows, dim) | (columns, dim) | (rows,) | (columns,) |


# %%
def weighted_errors(f, log_X, W, W_tilde, b, b_tilde):
    # BEGIN SOLUTION
    predictions = W @ W_tilde.T + b[:, None] + b_tilde
    return f * (predictions - log_X)
    # END SOLUTION


# %%
check("weighted_errors", weighted_errors)

# %% [markdown] tags=["hint"]
# Add the column `b[:, None]`, so that all of row $i$ gets $b_i$. Add `b_tilde` as it is. Use `*` to
# multiply by `f`, cell by cell.

# %% [markdown] tags=["solution"]
# `b` is added as a column, and `b_tilde` as a row. For a tile of 100 by 100, these two lines handle
# 10,000 cells.

# %% [markdown]
# ### Exercise 2 · The gradients of a tile
#
# Word $i$ is pulled by every cell in its row, so we add up those pulls. Context $j$ is pulled by
# every cell in its column. The gradients are
#
# | for $w_i$ | for $\tilde w_j$ | for $b_i$ | for $\tilde b_j$ |
# |:-:|:-:|:-:|:-:|
# | $\sum_j R_{ij}\, \tilde w_j$ | $\sum_i R_{ij}\, w_i$ | $\sum_j R_{ij}$ | $\sum_i R_{ij}$ |
#
# For example, say that row $i$ of $R$ is $(2, -1)$, and the two context vectors are $(1, 0)$ and
# $(3, 1)$. Then the first sum is exactly what a matrix product does:
#
# $$2 \times (1, 0) - 1 \times (3, 1) = \begin{pmatrix} 2, & -1 \end{pmatrix} \begin{pmatrix} 1 & 0 \\ 3 & 1 \end{pmatrix} = (-1, -1)$$
#
# Each row of $R$ works in the same way, so `R @ W_tilde` is the gradient for `W`. Return this
# gradient, and then those for `W_tilde`, `b` and `b_tilde`. You will need the transpose `R.T`, and
# sums such as `R.sum(axis=1)`, which adds up each row.


# %%
def tile_gradients(R, W, W_tilde):
    # BEGIN SOLUTION
    return R @ W_tilde, R.T @ W, R.sum(axis=1), R.sum(axis=0)
    # END SOLUTION


# %%
check("tile_gradients", tile_gradients)

# %% [markdown] tags=["hint"]
# The columns of `R` are the rows of `R.T`. Each gradient has the same shape as its parameter.

# %% [markdown] tags=["solution"]
# The context side is the word side with $R$ transposed.

# %% [markdown]
# ## Put it together
#
# One pass over all the tiles is an **epoch**. This helper lists an epoch's tiles in a random order.
# A tile is a pair of slices, `i` for its rows and `j` for its columns. If `i = slice(0, 100)`, then
# `W[i]` means `W[0:100]`. So `i` now stands for 100 words at once, and `j` for 100 contexts. Then
# `f[i, j]` holds the tile's weights, `W[i]` its word vectors and `W_tilde[j]` its context vectors.


# %%
def shuffled_tiles(V, rng):
    parts = [slice(start, start + 100) for start in range(0, V, 100)]
    return rng.permutation([(i, j) for i in parts for j in parts])


# %% [markdown]
# ### Exercise 3 · The whole trainer
#
# Replace each `...` below. For every tile, call your two functions with the tile's part of each
# array. Then move those parts against their gradients, as the short loop for one cell did.
# `shuffled_tiles(V, rng)` gives the tiles. The learning rate is smaller than before, since each
# step now adds up 100 pulls. (The check needs your answers to exercises 1 and 2.)


# %%
def train_glove(f, log_X, dim, epochs, learning_rate=0.01):
    rng, V = np.random.default_rng(0), len(f)
    W, W_tilde = rng.normal(0, 0.1, (2, V, dim))  # at zero, neither would ever pull the other
    b, b_tilde = np.zeros((2, V))
    # BEGIN SOLUTION
    for _ in range(epochs):
        for i, j in shuffled_tiles(V, rng):
            R = weighted_errors(f[i, j], log_X[i, j], W[i], W_tilde[j], b[i], b_tilde[j])
            for_W, for_W_tilde, for_b, for_b_tilde = tile_gradients(R, W[i], W_tilde[j])
            W[i] -= learning_rate * for_W
            W_tilde[j] -= learning_rate * for_W_tilde
            b[i] -= learning_rate * for_b
            b_tilde[j] -= learning_rate * for_b_tilde
    # STARTER
    # for _ in ...:  # each epoch
    #     for i, j in ...:  # each tile
    #         R = ...
    #         for_W, for_W_tilde, for_b, for_b_tilde = ...
    #         W[i] -= ...
    #         # three more steps, for W_tilde, b and b_tilde
    # END SOLUTION
    return W, W_tilde, b, b_tilde


# %%
check("train_glove", train_glove)

# %% [markdown] tags=["hint"]
# Everything about words is cut with `[i]`, and everything about contexts with `[j]`. A step is
# `learning_rate` times a gradient.

# %% [markdown] tags=["solution"]
# That is a complete GloVe trainer. All four gradients are worked out before anything moves.

# %% [markdown]
# ## Run it
#
# We train 100 numbers for each of the 4,000 words: first for 0 epochs, to see the random start,
# then for 3, and then for 20. It takes five to ten seconds. Then we test the word vectors, `W`. The
# context vectors have done their job.

# %% tags=["nbval-ignore-output", "notebook"]
train = get_answer_or_solution("05", "train_glove", globals())  # yours, if it passes its check

# %% name="training_results" tags=["nbval-ignore-output"]
for epochs in 0, 3, 20:
    with threadpool_limits(1):  # such small products are fastest on one processor core
        params = train(f, log_X, dim=100, epochs=epochs)
    W, W_tilde, b, b_tilde = params
    mine = ge.WordVectors(words, W)
    loss, result = compute_mean_loss(f, log_X, params), ge.evaluate.analogies(mine)
    print(f"after {epochs:2} epochs: mean cost {loss:.3f}, analogies correct {result.score:.0%}")

# %% name="nearest_neighbors" tags=["nbval-ignore-output"]
for word in "ice", "red", "music", "three":
    print(f"{word}:", *dict(mine.most_similar(word, 6)))

# %% tags=["claim"]
assert result.score > 0.7 and len(result.items) == 445 and loss < 0.1
assert mine.analogy("france", "paris", "germany")[0][0] == "berlin"
assert "queen" in dict(mine.analogy("man", "woman", "king")[1:4])
assert mine.analogy("small", "smaller", "large")[0][0] == "larger"
without = [mine.most_similar(c, 1, [a, b])[0][0] == d for a, b, c, d, *_ in result.items]
assert 0.2 < np.mean(without) < 0.32

# %% [markdown]
# The mean cost is the loss divided by the number of cells. A few seconds ago these vectors were
# random. Now they answer most of the 445 analogies, and nothing but counts went in.

# %% name="analogy_explorer" examples=["small|smaller|large", "man|woman|king"]
create_analogy_explorer(mine, "france", "paris", "germany")

# %% [markdown]
# **Try it** with *small*, *smaller*, *large*. About one question in four goes wrong, even with
# correct code. *Man*, *woman*, *king* is one of those: we get royal words, but *queen* does not
# come first. As in lesson 00, the arrow between the first two words matters. Without it, only about
# a quarter of the answers would be right.

# %% [markdown]
# ## The library's faster way
#
# Your trainer visits every cell, even the empty ones. With 100,000 words there would be ten billion
# cells, so the library stores only those that are not zero. It also has two ways to choose better
# steps. One is **AdaGrad**, which the paper uses. The other is **alternating least squares** (ALS),
# which needs only a short warm-up and two epochs, and is the default. "Going deeper" explains both.

# %% tags=["nbval-ignore-output"]
model = ge.GloVe(dim=100, x_max=100).fit(wiki)
print(f"{ge.evaluate.analogies(model.vectors_).score:.0%} of the analogies are correct.")

# %% tags=["claim"]
assert len(model.loss_history_) == 2
assert ge.evaluate.analogies(ge.LSA(100, weighting="log").fit(wiki).vectors_).score > 0.6
assert 0.6 < ge.evaluate.analogies(model.vectors_).score < result.score

# %% [markdown]
# On this test, your 20 lines do at least as well as the library, which follows the paper and adds
# each word's two vectors. The library's advantage is its speed on large vocabularies. On these
# 4,000 common words, lesson 01's SVD also does well, if it has 100 numbers. Lesson 09 compares
# methods with more care.
#
# ## What you learnt
#
# - Each cell pulls a word's vector along a context's vector. So words with similar contexts gather.
# - For a tile of cells, the gradients are two matrix products, $R\,\tilde W$ and $R^\top W$.
# - Training is a loop: errors, gradients, and a small step against them.
# - About 20 lines of numpy turn counts into vectors that solve analogies.
#
# The [cheat sheet](cheat_sheet.ipynb) has the whole story on one page. Next: [06 · Exploring and
# judging](06_exploring_and_judging.ipynb).
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### The map of your vectors
#
# The groups only choose the words and their colours. They do not decide where a word goes.

# %%
groups = {
    "colours": ["red", "green", "blue", "yellow", "black", "white"],
    "numbers": ["two", "three", "four", "five", "six", "seven"],
    "family": ["father", "mother", "son", "daughter", "brother", "wife"],
    "countries": ["france", "germany", "italy", "japan", "china", "india"],
    "months": ["january", "april", "june", "july", "october", "december"],
}
Projector(mine, words=0, groups=groups, method="tsne")

# %% tags=["claim"]
watched = mine.subset(word for group in groups.values() for word in group)
assert (np.argsort(-watched.unit @ watched.unit.T)[:, 1] // 6 == np.arange(30) // 6).all()

# %% [markdown] tags=["notebook"]
# ### Open task · Is a lower loss better?
#
# This widget trains on a small corner of the counts. Choose settings, and press **Train**. The map
# below it replays the run, epoch by epoch, flattened to two dimensions. WordSim is another test: it
# measures how well the cosines agree with people's ratings of word pairs, up to 1.
#
# Find a change that lowers the loss a lot, but that does not give much better vectors. Can you
# explain it?

# %% tags=["notebook"]
controls, replay = create_training_explorer(wiki.corner(1500), groups)
controls

# %% tags=["notebook"]
replay

# %% [markdown] tags=["reveal", "notebook"]
# Raise `x_max` from 10 to 100. Most weights become smaller, so the loss falls even if the errors
# stay the same. The loss is only a tool. To judge vectors, use a test.

# %% tags=["claim"]
corner = wiki.corner(1500)
low, high = (ge.GloVe(25, solver="adagrad", epochs=5, x_max=cap).fit(corner) for cap in (10, 100))
assert high.loss_history_[-1] < 0.6 * low.loss_history_[-1]
scores = [ge.evaluate.similarity(run.vectors_).score for run in (low, high)]
assert scores[1] < scores[0] + 0.08 and np.mean(corner.matrix.data < 100) > 0.5

# %% [markdown]
# ### A step size for every parameter
#
# A common word such as *the* has many cells with large weights, so its gradient is large. A rare
# word has a small gradient. Your trainer uses one learning rate for both, and we chose it by
# trying. With 0.02 in place of 0.01, the steps go too far, and the numbers grow without limit.
#
# The paper uses **AdaGrad**, which gives each parameter its own step size. The picture follows two
# parameters whose gradients differ by a factor of 100.

# %% name="step_sizes"
plot_step_sizes(gradients=[50, 0.5], learning_rate=0.2)

# %% tags=["claim"]
pulls = np.abs(f * log_X).sum(axis=1)
assert pulls[words.index("the")] > 10 * np.median(pulls)
with np.errstate(all="ignore"), threadpool_limits(1):
    assert not np.abs(train(f, log_X, 100, 1, learning_rate=0.02)[0]).max() < 1e6

# %% [markdown]
# With AdaGrad both take steps of a similar size, no step is ever huge, and the steps shrink as
# training goes on. Each parameter $\theta$ ("theta") keeps a sum $G$ of the squares of its own
# gradients $g$. The sum starts at 1.
#
# $$G \leftarrow G + g^2 \qquad \theta \leftarrow \theta - \eta\, \frac{g}{\sqrt G}$$

# %% [markdown]
# ### Exercise 4 · One AdaGrad step
#
# `theta`, `squares` (our $G$) and `grad` (our $g$) are arrays of the same shape. Return the new
# `theta` and the new `squares`.


# %%
def adagrad_update(theta, squares, grad, learning_rate):
    # BEGIN SOLUTION
    squares = squares + grad**2
    return theta - learning_rate * grad / np.sqrt(squares), squares
    # END SOLUTION


# %%
check("adagrad_update", adagrad_update)

# %% [markdown] tags=["hint"]
# Update the squares first, and use the new ones in the step. Nothing is summed across the array.

# %% [markdown] tags=["solution"]
# Every operation works number by number, so the same function serves vectors and biases. To use it
# in your trainer, keep one array $G$ beside each of the four parameters, and try a learning rate of
# 0.2.

# %% [markdown]
# ### How ALS takes turns
#
# The loss is hard because it multiplies two unknowns, $w_i \cdot \tilde w_j$. But if we hold all
# the contexts still, each word has an easy problem, like fitting a straight line through points. We
# can jump to its best answer, with no learning rate. Then we hold the words still, and do the same
# for the contexts.
#
# In the picture, $w$ and $\tilde w$ are single numbers. The grey curves join places of equal loss.
# The library adds a small penalty on large numbers, which makes one point the lowest: the star.

# %% name="als_steps"
create_als_stepper()

# %% [markdown]
# Two turns make one epoch. Good vectors do not need the very lowest point, so by default the
# library stops after two epochs.

# %% [markdown]
# ### Exercise 5 · The best bias
#
# Start with one unknown. For one word's cells, you get the weights `f`, the `targets`
# $\log X_{ij}$, and the `rest` of each prediction, $w_i \cdot \tilde w_j + \tilde b_j$. Return the
# number `b` that makes `sum(f * (rest + b - targets)**2)` smallest.


# %%
def best_word_bias(f, targets, rest):
    # BEGIN SOLUTION
    return np.sum(f * (targets - rest)) / np.sum(f)
    # END SOLUTION


# %%
check("best_word_bias", best_word_bias)

# %% [markdown] tags=["hint"]
# Take the derivative with respect to `b`, set it to zero, and solve.

# %% [markdown] tags=["solution"]
# The best bias is the weighted mean of what the rest of the model leaves unexplained.

# %% [markdown]
# ### The best vector
#
# This part and the next need a first course in linear algebra.
#
# The same move works for a word's vector and bias together. Join them as $u = (w_i, b_i)$. Give the
# matrix $A$ a row $(\tilde w_j, 1)$ for each of the word's cells, and let
# $y_j = \log X_{ij} - \tilde b_j$. Then the word's errors are $Au - y$. Put the weights on the
# diagonal of a matrix $D$. The gradient is $A^\top D\,(Au - y)$, and we set it to zero.
#
# The library adds a **ridge**: a penalty of $\lambda \lVert w_i \rVert^2$ on top of $J$, which
# keeps vectors short. That gives
#
# $$(A^\top D A + \lambda I')\, u = A^\top D y,$$
#
# where $I'$ is the identity matrix with a 0 in the last place, so that the bias has no penalty.

# %% tags=["nbval-ignore-output"]
x = wiki.row("ice")
A = np.column_stack([model.W_tilde_, np.ones(4000)])[x > 0]
y = np.log(x[x > 0]) - model.b_tilde_[x > 0]
AT_D = A.T * compute_weights(
    x[x > 0], x_max=100
)  # multiplying by a diagonal matrix scales the columns
u = np.linalg.solve(AT_D @ A + np.diag([1] * 100 + [0]), AT_D @ y)

theirs = model.W_[wiki.vocabulary["ice"]]
print(f"correlation with the library's vector for ice: {np.corrcoef(u[:-1], theirs)[0, 1]:.2f}")

# %% tags=["claim"]
assert np.corrcoef(u[:-1], theirs)[0, 1] > 0.95

# %% [markdown]
# An exact solution is not worth its cost, because the contexts will move next. So the library takes
# only two or three steps towards it, with a method called *conjugate gradients*.
#
# ### Are the two vectors of a word the same?
#
# $X$ is symmetric, so you might expect that $\tilde W = W$, apart from noise. We can test this. For
# each direction in the space, we ask whether $W$ and $\tilde W$ agree along it, or are opposed.

# %% tags=["nbval-ignore-output"]
agreement = np.linalg.eigvalsh(model.W_.T @ model.W_tilde_ + model.W_tilde_.T @ model.W_)
print(f"W and W~ are opposed in {np.sum(agreement < 0)} of the 100 directions.")

# %% tags=["claim"]
assert 5 < np.sum(agreement < 0) < 35
values = np.linalg.eigvalsh(np.log1p(wiki.X[:1500, :1500]))
assert 5 < np.sum(values[np.argsort(-np.abs(values))[:100]] < 0) < 35

# %% [markdown]
# This is not noise. Imagine two kinds of word that often stand near each other, but seldom near
# their own kind. One set of vectors cannot say "words of this kind avoid each other", because
# $w \cdot w$ is never negative. Two opposed sets can. In mathematical terms, $\log X$ has negative
# eigenvalues.
#
# The paper uses $W + \tilde W$ as its final vectors, and so does the library. The opposed
# directions mostly cancel in that sum. Whether the sum helps depends on the trainer and on the
# test, as this table shows. Your vectors solve more analogies without it.

# %% tags=["nbval-ignore-output"]
choices = {
    "yours, W": ge.WordVectors(words, W),
    "yours, W + W~": ge.WordVectors(words, W + W_tilde),
    "the library's, W": ge.WordVectors(wiki.words, model.W_),
    "the library's, W + W~": model.vectors_,
}
table = [
    (name, ge.evaluate.analogies(vectors).score, ge.evaluate.similarity(vectors).score)
    for name, vectors in choices.items()
]
ge.Table(["vectors", "analogies", "WordSim"], table)

# %% tags=["claim"]
assert table[0][1] > table[1][1] + 0.04 and table[3][2] > table[2][2] + 0.02

# %% [markdown]
# ### Exercise 6 · Centre the vectors
#
# The loss cannot see some changes that cosines can see. Subtract the mean word vector from every
# row of `W`. Then repair the predictions, using only `b_tilde`. Return the new `W` and the new
# `b_tilde`.


# %%
def centre_words(W, W_tilde, b_tilde):
    # BEGIN SOLUTION
    centre = W.mean(axis=0)
    return W - centre, b_tilde + W_tilde @ centre
    # END SOLUTION


# %%
check("centre_words", centre_words)

# %% [markdown] tags=["hint"]
# Multiply out $(w_i - \text{mean}) \cdot \tilde w_j$. Does the new term depend on $i$?

# %% [markdown] tags=["solution"]
# Each prediction loses an amount that depends only on $j$, so $\tilde b_j$ can give it back. The
# library's ALS centres both sides after each epoch.

# %% [markdown]
# ### How the library differs from the paper
#
# | | the paper | `ge.GloVe()` |
# |:--|:--|:--|
# | optimiser | AdaGrad at a rate of 0.05, 50 epochs or more | ALS, 2 epochs after a short warm-up on the commonest words |
# | ridge | none | a small one, chosen from the counts |
# | $x_{\max}$ | 100 | 10 to 100, chosen from the counts |
# | centring | no | yes |
# | averaging $W$ and $\tilde W$ | only at the end, as their sum | also during the warm-up |
#
# `ge.GloVe(solver="adagrad", x_max=100, epochs=50)` is closest to the paper. It still has its own
# learning rate, and it takes each step on a batch of cells.

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("05")

# %% [markdown]
# ## Further reading
#
# - Pennington, Socher and Manning (2014), [GloVe: Global Vectors for Word
#   Representation](https://aclanthology.org/D14-1162/). Section 4.2 is on training.
# - Duchi, Hazan and Singer (2011), [Adaptive Subgradient
#   Methods](https://jmlr.org/papers/v12/duchi11a.html): AdaGrad.
# - Hu, Koren and Volinsky (2008), *Collaborative Filtering for Implicit Feedback Datasets*: ALS
#   with weights.
# - The library's own code is in `glove_edu/models/glove/`. Its `__init__.py` gives a reading order.
