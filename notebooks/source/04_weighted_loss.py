# %% [markdown]
# # 04 · The weighted loss
#
# **No vectors can predict every count. Which counts should we try hardest to get right?**
#
# In this lesson you will
#
# - turn GloVe's equation into one number that says how wrong the vectors are;
# - see what goes wrong if all cells matter equally, and shape a weight that repairs it;
# - work out which way each vector should move.
#
# *About 55 minutes, and 45 more for "Going deeper". You need lesson 03, and the chain rule for
# derivatives.*

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.datasets import wikipedia
from glove_edu.lessons.lesson04 import (
    compute_weights,
    create_weighting_explorer,
    plot_cost_graph,
    plot_model_equation,
    plot_replicate_counts,
    plot_seed_scores,
)

wiki, trained = wikipedia.load_counts(), wikipedia.load_parameters()

# %% [markdown]
# ## From an equation to a loss
#
# Lesson 03 ended with one equation for each cell of $X$. The picture shows 16 of them at once, with
# a darker square for a larger number. To read one, take the row of *ice* in $W$, which is its word
# vector. Multiply it by the third orange column, which is the context vector of *solid*. Add the
# two biases, and you should get roughly the cell of $\log X$ for *ice* and *solid*.

# %% name="model_equation"
words, contexts = ["water", "ice", "steam", "snow"], ["of", "cold", "solid", "engine"]
plot_model_equation(wiki, trained, words, contexts)

# %% [markdown]
# Our 4,000 words have 16 million cells, but fewer than a million numbers to learn. Those numbers,
# the vectors and the biases, are the **parameters**. They cannot satisfy every equation, so each
# cell has an **error**:
#
# $$e_{ij} = \underbrace{w_i \cdot \tilde w_j + b_i + \tilde b_j}_{\text{prediction}} - \underbrace{\log X_{ij}}_{\text{target}}$$
#
# We want one number, the **loss**, that says how bad all the errors are together. Training will
# make it small. The obvious loss is the sum of the squared errors, as in the SVD. Squares are never
# negative, so errors cannot cancel each other.

# %% [markdown]
# ## Three troubles
#
# That obvious loss has three troubles. They are worst for rare words, but our 4,000 words are all
# common. So we make them rarer, as if we had read only a tenth of the text: we keep a random tenth
# of the sightings.
#
# ### Trouble 1: empty cells

# %%
small = wiki.thinned(0.1)
print(f"{np.mean(small.matrix.toarray() == 0):.0%} of the cells are empty.")

# %% [markdown]
# The logarithm of 0 is $-\infty$, so a single empty cell would make the loss infinite. GloVe's
# answer is simple: it leaves these cells out.
#
# ### Trouble 2: small counts are mostly luck
#
# A count is a measurement, and we can test a measurement by repeating it. So we take another random
# tenth. Each dot below is one cell, counted twice. If counts were exact, all the dots would lie on
# the diagonal.

# %% name="replicate_counts"
again = wiki.thinned(0.1, random_state=1)
some_words = ["of", "water", "ice", "king", "music"]
first, second = (np.hstack([text.row(word) for word in some_words]) for text in (small, again))
plot_replicate_counts(first, second)

# %% tags=["claim"]
both = (first > 0) & (second > 0)
factor = np.exp(np.abs(np.log(first[both] / second[both])))
assert np.median(factor[first[both] < 1]) >= 1.5 and np.median(factor[first[both] > 100]) < 1.15
assert np.mean(factor[first[both] < 1] >= 1.99) > 0.3
assert np.mean(small.matrix.data < 1) > 0.6 and wiki.X.size == 16e6
assert sum(theta.size for theta in trained) < 1e6
del again

# %% [markdown]
# Large counts agree closely. A distant sighting adds only a fraction, so a count can be below 1.
# Such counts often differ by a factor of 2 or more, and most of the non-zero cells are that small.
# (The stripes come from the way that we drew the two samples.)
#
# A loss that treats all cells equally spends much of its effort on luck.
#
# ### Trouble 3: the obvious repair goes too far
#
# So we should give each cell a **weight**, and trust large counts more. The obvious weight is the
# count itself. But look at who would get it.

# %% name="frequent_word_share"
X = small.matrix
print("The ten commonest words:", *wiki.words[:10])
print(f"Their rows and columns have {1 - X[10:, 10:].sum() / X.sum():.0%} of the total count.")

# %% [markdown]
# These ten words say little about meaning, but their cells would get about half of all the weight.
#
# So far we have two choices. Equal weights have trouble 2, and the count as the weight has trouble
# 3. We let the library train with each, and we use lesson 01's test of 445 analogies. Training
# starts from random numbers, which a *seed* chooses, so we try three seeds each. You do not need to
# follow this code, which may run for half a minute.


# %% tags=["nbval-ignore-output"]
def three_runs(**weights):
    models = [ge.GloVe(dim=50, random_state=seed, **weights).fit(small) for seed in range(3)]
    return [ge.evaluate.analogies(model.vectors_) for model in models]


runs = {
    "equal weights": three_runs(alpha=0),  # the next section explains alpha and x_max
    "weight = count": three_runs(alpha=1, x_max=X.max()),
}
plot_seed_scores(runs)

# %% [markdown]
# Each dot is one seed. We use only a tenth of the text, so do not compare these scores with lesson
# 01's. With the count as the weight, the share of correct answers is about ten percentage points
# lower. Could a weight avoid both troubles?
#
# ## The weighting function
#
# We want a weight $f(x)$ for a cell with count $x$. The paper asks for three things, one for each
# trouble:
#
# 1. $f(0) = 0$, so that empty cells drop out.
# 2. $f$ never falls as the count grows. We will let it rise, to trust rare pairs less than common
#    ones.
# 3. $f$ stays fairly small for large $x$, so that common pairs do not get too much weight.
#
# The next picture shows the paper's choice on the left. It rises, and then stops at 1. The **cap**,
# $x_{\max}$, is the count at which it stops, and the power $\alpha$ ("alpha") bends the rising
# part. On the right, grey bars show where the non-zero cells are, and green bars show where the
# weight goes.

# %% name="weighting_explorer"
create_weighting_explorer(small)

# %% [markdown]
# As a formula, this is
#
# $$f(x) = \min\left(1,\ \left(\frac{x}{x_{\max}}\right)^{\alpha}\right) \tag{9}$$
#
# The paper uses $x_{\max} = 100$ and $\alpha = 3/4$. It chose $\alpha$ by experiment. With these
# values, the ten commonest words get 12% of the weight, in place of half.
#
# **Try it.** Set $\alpha$ to 0. That gives equal weights, and the green bars match the grey ones.
# Then set $\alpha$ to 1 and $x_{\max}$ to its largest value, and watch the weight move to the huge
# counts.
#
# **Predict:** what share of the analogies will the paper's $f$ get right?

# %% name="weighting_scores" tags=["nbval-ignore-output"]
runs["the paper's f"] = three_runs(alpha=0.75, x_max=100)
plot_seed_scores(runs)

# %% tags=["claim"]
from glove_edu.lessons.lesson04 import compute_paired_interval

equal, by_count, paper = ([run.score for run in row] for row in runs.values())
assert min(paper) > max(equal) and min(equal) > max(by_count) + 0.05
assert 0.05 < np.mean(paper) - np.mean(equal) < 0.1
assert compute_paired_interval(runs["the paper's f"], runs["equal weights"])[0] > 0
assert 0.4 < 1 - X[10:, 10:].sum() / X.sum() < 0.6
rest, whole = (compute_weights(part.data, 100, 0.75).sum(dtype=float) for part in (X[10:, 10:], X))
assert round(1 - rest / whole, 2) == 0.12

# %% [markdown]
# It gains five to ten points over equal weights, and it is the best of the three with every seed.
# So here is GloVe's loss, $J$. The sum runs over the cells with $X_{ij} > 0$.
#
# $$J = \sum_{i,j} \underbrace{f(X_{ij})}_{\text{weight}}\, (\underbrace{w_i \cdot \tilde w_j + b_i + \tilde b_j - \log X_{ij}}_{\text{error } e_{ij}})^2 \tag{8}$$
#
# We call one cell's term, $f(X_{ij})\, e_{ij}^2$, its **cost**. The loss is the sum of the costs.
#
# ### Exercise 1 · Write f
#
# Write equation (9) for an array of counts `x`. You may assume that `alpha` is above 0.


# %%
def glove_weight(x, x_max, alpha):
    # BEGIN SOLUTION
    return np.minimum(1, (x / x_max) ** alpha)
    # END SOLUTION


# %%
check("glove_weight", glove_weight)

# %% [markdown] tags=["hint"]
# A power is written `**`. Python's `min` cannot compare arrays, and `np.min` returns only one
# number. Look up `np.minimum`.

# %% [markdown] tags=["solution"]
# Zero needs no special care here, because $0^\alpha = 0$. It is the logarithm that must avoid it.

# %% [markdown]
# ## Which way is downhill?
#
# To make $J$ smaller, we need its slope with respect to each parameter. The list of these slopes is
# the **gradient**. $J$ is a sum over cells, so we can work on one cell at a time. Here is the cell
# for *ice* and *solid*, from the full counts.

# %% name="cost_graph"
i, j = wiki.vocabulary["ice"], wiki.vocabulary["solid"]
w, w_tilde = trained.W[i].astype(float), trained.W_tilde[j].astype(float)
b, b_tilde, x = float(trained.b[i]), float(trained.b_tilde[j]), wiki["ice", "solid"]
f = float(compute_weights(x, x_max=100, alpha=0.75))
plot_cost_graph(w @ w_tilde, b, b_tilde, x, f)

# %% tags=["claim"]
error = w @ w_tilde + b + b_tilde - np.log(x)
assert np.round([f, error, f * error], 2).tolist() == [0.52, -0.23, -0.12]

# %% [markdown]
# Each arrow on the way to the cost has a slope. It says how fast the next box changes, if we hold
# all the other numbers still. A vector has one slope for each of its numbers. By the chain rule, we
# go backwards from the cost and multiply the slopes.
#
# **From the cost to the error.** The weight is a fixed number, so the slope of $f\,e_{ij}^2$ is
# $2 f\,e_{ij}$. To get rid of the 2, we will always use the gradient of $J/2$, which is smallest at
# the same place as $J$. What remains is the **weighted error**:
#
# $$R_{ij} = f(X_{ij})\, e_{ij}$$
#
# **From the error to a bias.** If $b_i$ rises by a little, the error rises by the same amount. So
# this slope is 1, and the cell's gradient for $b_i$ is $R_{ij} \times 1$.
#
# **From the error to the word vector.** Write out the dot product:
#
# $$w_i \cdot \tilde w_j = w_{i1} \tilde w_{j1} + w_{i2} \tilde w_{j2} + \dots$$
#
# Its slope with respect to $w_{i1}$ is $\tilde w_{j1}$, and so on for each number. So the cell's
# gradient for the whole vector $w_i$ is $R_{ij}\, \tilde w_j$.
#
# In our picture, $R_{ij} = 0.52 \times (-0.23) = -0.12$. So the gradient is $-0.12$ for the bias of
# *ice*, and $-0.12\, \tilde w_\text{solid}$ for its vector.
#
# **Quick question.** A cell predicts too little, so $R_{ij}$ is negative. Training moves *against*
# the gradient. Which way does $w_i$ move?

# %% [markdown] tags=["reveal"]
# It moves in the direction of $\tilde w_j$, which raises the dot product.

# %% [markdown]
# So a word is pulled towards the contexts that it meets more often than predicted. Two words with
# the same contexts are pulled in the same directions. **This is how similar words get similar
# vectors.**
#
# ### Exercise 2 · The other half
#
# Derive the cell's gradients for $\tilde w_j$ and $\tilde b_j$ yourself. Then return all four
# gradients of half the cost, in the order `w`, `w_tilde`, `b`, `b_tilde`. The cell's count is `x`,
# and `f` is its weight, which is already a number, and not a function.


# %%
def cell_gradients(w, w_tilde, b, b_tilde, x, f):
    # BEGIN SOLUTION
    R = f * (w @ w_tilde + b + b_tilde - np.log(x))
    return R * w_tilde, R * w, R, R
    # END SOLUTION


# %%
check("cell_gradients", cell_gradients)

# %% [markdown] tags=["hint"]
# Work out the weighted error first. Then ask: in the dot product, what is $\tilde w_{j1}$
# multiplied by?

# %% [markdown] tags=["solution"]
# Each vector's gradient is the *other* vector, times the weighted error. Both biases get the
# weighted error itself.

# %% [markdown]
# ## What you learnt
#
# - The loss $J$ adds up each non-zero cell's squared error, times a weight $f(X_{ij})$.
# - The weight trusts small counts less, and stops growing so that huge counts do not take over.
# - With $R_{ij} = f(X_{ij})\, e_{ij}$, a cell's gradient for one of its vectors is $R_{ij}$ times
#   the other vector.
#
# Next: [05 · Training](05_training.ipynb), where you follow the gradient downhill.
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### Test a gradient
#
# We can test our gradient without any algebra. Move the first number of $w_i$ by a tiny amount, and
# measure how much half the cost changes.


# %% name="gradient_check"
def half_cost(w):
    return f * (w @ w_tilde + b + b_tilde - np.log(x)) ** 2 / 2


nudged = w.copy()
nudged[0] += 1e-6
R = f * (w @ w_tilde + b + b_tilde - np.log(x))
print(f"measured slope: {(half_cost(nudged) - half_cost(w)) / 1e-6:.4f}")
print(f"our formula:    {R * w_tilde[0]:.4f}")

# %% tags=["claim"]
assert np.isclose((half_cost(nudged) - half_cost(w)) / 1e-6, R * w_tilde[0], rtol=1e-4)

# %% [markdown]
# They agree. This test is called a **finite difference**, and it is worth running on any gradient
# that you derive.

# %% [markdown]
# ### Bug hunt · A loss that looks right
#
# This version of $J$ runs, and training would make it fall. But it is not equation (8). It has
# **two** bugs, which are both common in tutorials. Compare it with the equation, symbol by symbol.
# Repair them. The argument `f` is the weighting function. `b[:, None]` is not a bug: it turns `b`
# into a column, so that $b_i$ is added to the whole of row $i$.


# %%
def tutorial_loss(X, W, W_tilde, b, b_tilde, f):
    # BEGIN SOLUTION
    seen = X > 0
    predictions = W @ W_tilde.T + b[:, None] + b_tilde[None, :]
    errors = predictions[seen] - np.log(X[seen])
    return np.sum(f(X[seen]) * errors**2)
    # STARTER
    # predictions = W @ W.T + b[:, None] + b_tilde[None, :]
    # errors = predictions - np.log(1 + X)
    # return np.sum(f(X) * errors**2)
    # END SOLUTION


# %%
check("tutorial_loss", tutorial_loss)

# %% [markdown] tags=["hint"]
# One argument is never used. When you repair the other bug, trouble 1 comes back, and in numpy 0
# times infinity is `nan`. `X[X > 0]` picks out the non-zero cells.

# %% [markdown] tags=["solution"]
# The product pairs a word vector with a *context* vector. The target is $\log X$, in the non-zero
# cells only. Lesson 01's added 1 would change the ratios between small counts.

# %% [markdown]
# ### Open task · Design your own f
#
# Invent another function that has the paper's three properties, and that is smooth, with no corner.
# Which of its numbers does the job of $x_{\max}$?

# %% [markdown] tags=["reveal"]
# One answer is $f(x) = x / (x + 100)$. It is 0 at 0, it always rises, and it never passes 1. Well
# below 100 it grows almost like the count, and well above 100 it is almost flat. So the 100 does
# the job of $x_{\max}$. The paper's formula is one reasonable choice among many.

# %% [markdown]
# ### How far does our experiment go?
#
# The weighting also helps on the full counts. Luck is one reason to trust small counts less, but
# our test does not show that it is the main reason.
#
# Could something else explain the result? The library also has a small penalty on long vectors,
# which lesson 05 describes. With that penalty three times larger or smaller, equal weights still
# lose. And "weight = count" learns slowly, but with six times as much training it is still last.
#
# You cannot compare these runs by their losses. Smaller weights give a smaller $J$ for the very
# same vectors.


# %% tags=["claim"]
def score_of(counts, seed=0, **settings):
    return ge.evaluate.analogies(ge.GloVe(50, random_state=seed, **settings).fit(counts).vectors_)


assert all(score_of(small, alpha=0, ridge=ridge).score < min(paper) for ridge in (2.5, 22.5))
assert np.mean(by_count) < score_of(small, alpha=1, x_max=X.max(), epochs=12).score < min(equal)
full = [
    [score_of(wiki, seed, **kind) for seed in range(2)] for kind in ({"x_max": 100}, {"alpha": 0})
]
assert compute_paired_interval(*full)[0] > 0 and full[0][0].score > full[1][0].score + 0.03

# %% [markdown]
# ### What about log(1 + X)?
#
# Lesson 01 avoided $\log 0$ by adding 1 to every count. But we wanted logarithms because they turn
# equal ratios into equal differences, and the added 1 spoils this for small counts. From 100 to
# 200, $\log(1 + X)$ rises by 0.69, as $\log X$ does. From 0.1 to 0.2 it rises by only 0.09.
#
# Leaving out the empty cells has a price too: the model is never told that two words did *not*
# meet. Lesson 09 brings those cells back, with a very low target and a very small weight. On small
# texts this helps a lot.
#
# ### The loss has many lowest points
#
# Rotate all the word vectors and all the context vectors by the same angle. No dot product changes,
# so $J$ does not change. With two or more dimensions, every best solution is therefore part of a
# continuous family of equally good ones. This is one reason why two seeds give different numbers,
# and why a single coordinate has no meaning.
#
# The point where all the vectors are zero is special. Each vector's gradient is a sum of other
# vectors, so it is zero there. That point is a *saddle*: the loss rises in some directions and
# falls in others, but training would never leave it. So training starts from random numbers.
#
# ### Exercise 3 · One set of vectors
#
# Suppose that words and contexts shared their vectors, so that the prediction was
# $w_i \cdot w_j + b_i + \tilde b_j$. Given the matrix `R` of weighted errors, return the gradient
# for `W`. This time give the gradient of $J$ itself, not of $J/2$. Do not assume that `R` is
# symmetric.


# %%
def shared_gradient(R, W):
    # BEGIN SOLUTION
    dW = np.zeros_like(W)
    for i, j in np.argwhere(R):
        dW[i] += 2 * R[i, j] * W[j]
        dW[j] += 2 * R[i, j] * W[i]
    return dW
    # END SOLUTION


# %%
check("shared_gradient", shared_gradient)

# %% [markdown] tags=["hint"]
# Loop over the cells. Which two rows of `W` does each cell use?

# %% [markdown] tags=["solution"]
# A vector now plays both parts, so it collects gradients from its row and from its column.

# %% [markdown]
# ### Exercise 4 · A bigger corpus
#
# With $m$ times as much text, every count grows from $X_{ij}$ to $m X_{ij}$. Return a new `b`,
# `b_tilde` and `x_max` that leave **every term of $J$ exactly as it was**, with the same vectors.


# %%
def for_bigger_corpus(b, b_tilde, x_max, m):
    # BEGIN SOLUTION
    return b + np.log(m), b_tilde, m * x_max
    # END SOLUTION


# %%
check("for_bigger_corpus", for_bigger_corpus)

# %% [markdown] tags=["hint"]
# Keep the errors the same, and keep the weights the same. What happens to $\log X_{ij}$, and to
# $X_{ij} / x_{\max}$?

# %% [markdown] tags=["solution"]
# The weights depend only on $X / x_{\max}$, so one value of $x_{\max}$ means different things on
# texts of different sizes. The library's default therefore follows the counts, from 10 up to 100.

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("04")

# %% [markdown]
# ## Further reading
#
# - Pennington, Socher and Manning (2014), [GloVe: Global Vectors for Word
#   Representation](https://aclanthology.org/D14-1162/), section 3. Its first property also asks
#   that $f(x) \log^2 x$ has a finite limit at 0, which holds for every $\alpha > 0$.
# - Shazeer, Doherty, Evans and Waterson (2016), [Swivel](https://arxiv.org/abs/1602.02215), give
#   the empty cells a loss of their own.
# - The library's own loss is in `glove_edu/models/glove/objective.py`.
