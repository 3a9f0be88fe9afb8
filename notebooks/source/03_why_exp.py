# %% [markdown]
# # 03 · Why F = exp
#
# **Ratios of probabilities show how two words differ. How can we store those ratios in short
# vectors?**
#
# The GloVe paper answers with a chain of four steps, which ends in one simple equation. In this
# lesson you will
#
# - follow that chain, and see each step in real numbers;
# - find out why the exponential function appears;
# - watch trained vectors predict real ratios.
#
# *About 60 minutes, and 50 more for "Going deeper". You need lesson 02, dot products, and the rule
# $\log(a/b) = \log a - \log b$.*

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.datasets import wikipedia
from glove_edu.lessons.lesson03 import (
    create_candidate_explorer,
    create_prediction_explorer,
    plot_count_matrices,
    plot_derivation_steps,
    plot_probe_projections,
    plot_sums_and_products,
)

wiki = wikipedia.load_counts()

# %% [markdown]
# ## Step 1: what we wish for

# %% name="derivation_steps"
plot_derivation_steps(1)

# %% [markdown]
# Every word plays two parts. It has a row of $X$, where it is the word, and a column, where it is a
# context. So we give it two vectors: a **word vector** $w$, and a **context vector** $\tilde w$
# (say "w tilde").
#
# We want to work out a ratio from just three vectors. Take two words, $i$ and $i'$, and a probe
# $j$. We want one function $F$, the same for all words, with
#
# $$F(w_i, w_{i'}, \tilde w_j) = \frac{P(j \mid i)}{P(j \mid i')} \tag{1}$$
#
# For *ice*, *steam* and the probe *solid*, $F$ should give 3.7, as in lesson 02. The rest of this
# lesson looks for the simplest $F$ that could work. (We keep the paper's numbering of the
# equations, and we skip some of them.)
#
# ## Step 2: from three vectors to one number

# %%
plot_derivation_steps(2)

# %% [markdown]
# A ratio removes what two words share. For vectors, subtraction does the same job. So our first
# choice is that $F$ sees only the **difference** $w_i - w_{i'}$. This is an arrow that points from
# *steam* to *ice*.
#
# Then we must compare that arrow with the probe's vector. The simplest way is a **dot product**,
# which measures how far the probe lies along the arrow.
#
# To see where we are going, let us look at vectors that GloVe has already learnt from Wikipedia.

# %% name="probe_projections"
trained = wikipedia.load_parameters()
w = dict(zip(wiki.words, trained.W, strict=True))
w_tilde = dict(zip(wiki.words, trained.W_tilde, strict=True))

probes = ["engine", "gas", "water", "solid", "snow"]
plot_probe_projections(
    {word: w[word] for word in ["ice", "steam"]}, {j: w_tilde[j] for j in probes}
)

# %% [markdown]
# The right panel drops each probe onto the black arrow. The probes of *steam* land on the left, and
# the probes of *ice* on the right. A probe that favours neither lands near 0. We call a probe's
# place along the arrow its **score**, $s$:
#
# $$s = (w_i - w_{i'}) \cdot \tilde w_j$$
#
# Here are the scores beside the ratios that we counted.

# %% name="score_table"
table = [
    (row.probe, round(float((w["ice"] - w["steam"]) @ w_tilde[row.probe]), 1), row.ratio)
    for row in wiki.ratios("ice", "steam", probes)
]
ge.Table(["probe", "score", "counted ratio"], table)

# %% tags=["claim"]
assert (np.diff([row[1:] for row in table], axis=0) > 0).all() and round(table[3][2], 1) == 3.7
assert table[1][1] < 0 and table[3][1] == 1.1

# %% [markdown]
# In these vectors, a higher score goes with a higher ratio. So $F$ now has a small job: it turns
# one number, the score, into another number, the ratio.
#
# $$F\big((w_i - w_{i'}) \cdot \tilde w_j\big) = \frac{P(j \mid i)}{P(j \mid i')} \tag{3}$$
#
# **Quick question.** Compare *ice* with itself. What is the score, and what is the ratio? What does
# this tell you about $F$?

# %% [markdown] tags=["reveal"]
# The difference is zero, so the score is 0. The ratio is 1. So we need $F(0) = 1$.

# %% [markdown]
# ## Step 3: sums must become products

# %%
plot_derivation_steps(3)

# %% [markdown]
# Which function is $F$? Here is the key. Keep the probe *solid*, and bring in a third word,
# *water*, which is now a word and not a probe. We can go from *steam* to *ice* in one jump, or in
# two jumps, through *water*.

# %% name="sums_and_products"
first, second = wiki.ratios("ice", "water", "solid")[0], wiki.ratios("water", "steam", "solid")[0]
plot_sums_and_products(["ice", "water", "steam"], "solid", first.ratio, second.ratio)

# %% tags=["claim"]
assert (round(first.ratio, 1), round(second.ratio, 1)) == (1.7, 2.2)
assert np.isclose(first.ratio * second.ratio, wiki.ratios("ice", "steam", "solid")[0].ratio)

# %% [markdown]
# **The ratios multiply.** *Solid* is 2.2 times as probable near *water* as near *steam*, and 1.7
# times as probable near *ice* as near *water*. Together that makes 3.7 times. The probability for
# *water* cancels:
#
# $$\frac{P(j \mid \text{water})}{P(j \mid \text{steam})} \times \frac{P(j \mid \text{ice})}{P(j \mid \text{water})} = \frac{P(j \mid \text{ice})}{P(j \mid \text{steam})}$$
#
# **The scores add.** Call the score of the first jump $s$, and that of the second $t$. In their
# sum, the vector of *water* cancels:
#
# $$\underbrace{(w_\text{water} - w_\text{steam}) \cdot \tilde w_j}_{s} + \underbrace{(w_\text{ice} - w_\text{water}) \cdot \tilde w_j}_{t} = (w_\text{ice} - w_\text{steam}) \cdot \tilde w_j$$
#
# $F$ must turn each of the three scores into its ratio. So $F$ must turn a sum into a product:
#
# $$F(s + t) = F(s)\,F(t)$$
#
# Would $F(s) = 1 + s$ work? To give 2.2 and 1.7, the scores must be 1.2 and 0.7. Their sum is 1.9,
# and $F(1.9) = 2.9$. But the true ratio is 3.7. With this $F$, no vectors could get all three
# ratios right.
#
# The widget repeats that small calculation for thousands of probes. It uses no trained vectors.
#
# 1. It finds the scores $s$ and $t$ that $F$ needs for the two short jumps.
# 2. It adds them, and works out $F(s + t)$.
# 3. It draws a dot, which lies on the diagonal if that is the counted ratio.
#
# It starts with $1 + s$, which fails. **Try** the other functions.

# %% name="candidate_explorer"
create_candidate_explorer(wiki)

# %% tags=["claim"]
from glove_edu.lessons.lesson03 import CANDIDATE_FUNCTIONS, compute_chained_ratios

jumps = np.array([first.ratio]), np.array([second.ratio])
passing = [
    name
    for name in CANDIDATE_FUNCTIONS
    if np.allclose(compute_chained_ratios(name, *jumps), np.prod(jumps))
]
assert passing == ["2ˢ", "exp(s)"] and round(compute_chained_ratios("1 + s", *jumps)[0], 1) == 2.9

# %% [markdown]
# Only the two exponential functions pass. You know this rule from school:
# $2^{s+t} = 2^s \times 2^t$. In fact, every continuous, positive function that obeys the rule for
# all $s$ and $t$ is an exponential. "Going deeper" has the proof.
#
# The base does not matter. For example, $\log 2 = 0.69$ and $2^s = \exp(0.69\,s)$, so multiplying
# every word vector by 0.69 changes base 2 into base $e$. So we choose the most convenient base:
#
# $$F(s) = \exp(s)$$
#
# ## Step 4: take logarithms, and add biases

# %%
plot_derivation_steps(4)

# %% [markdown]
# Put $F = \exp$ into equation (3), and take the logarithm of both sides. The ratio becomes a
# difference:
#
# $$w_i \cdot \tilde w_j - w_{i'} \cdot \tilde w_j = \log P(j \mid i) - \log P(j \mid i')$$
#
# Each side is now "something about $i$, minus the same thing about $i'$". The simplest way to make
# this true is to match the parts, one word at a time:
#
# $$w_i \cdot \tilde w_j = \log P(j \mid i) = \log X_{ij} - \log X_i \tag{6}$$
#
# Here $X_i$ is the total of row $i$. So this is why GloVe chooses the logarithm, among the many
# ways to shrink large counts. **A difference of logarithms is the logarithm of a ratio.**
#
# One thing is left to do. Look at some real values of $\log X_{ij}$.

# %% name="log_counts"
words, contexts = ["with", "water", "ice", "steam"], ["which", "cold", "solid", "engine"]
log_X = np.log([[wiki[i, j] for j in contexts] for i in words])
plot_count_matrices({"log X": log_X}, words, contexts)

# %% tags=["claim"]
assert (log_X.argmax(axis=0) == 0).all() and log_X.mean(axis=0).argmax() == 0

# %% [markdown]
# The whole row of *with* is high, just because *with* is common. Equation (6) already has a term
# for this. Move it to the left side:
#
# $$w_i \cdot \tilde w_j + \log X_i = \log X_{ij}$$
#
# $\log X_i$ is one number for each row. GloVe puts a new number in its place, the word's **bias**
# $b_i$. Training will choose it, together with the vectors, so it need not equal $\log X_i$. This
# freedom helps the model to fit the counts. The price is that $\exp(s)$ may be off by one factor,
# which is the same for every probe.
#
# The column of *which* is high for the same reason. So we treat columns just as we treat rows, and
# **add** a bias for each context, $\tilde b_j$. This does not harm the ratios: it is the same for
# both words, so it cancels when we subtract. We have reached **GloVe's equation**:
#
# $$w_i \cdot \tilde w_j + b_i + \tilde b_j = \log X_{ij} \tag{7}$$
#
# Here is how the trained model splits our table of $\log X$ into the biases and the dot products.

# %% name="biases_and_dot_products"
i, j = wiki.vocabulary.get_indices(words), wiki.vocabulary.get_indices(contexts)
biases = trained.b[i, None] + trained.b_tilde[j]
dots = trained.W[i] @ trained.W_tilde[j].T
plot_count_matrices({"the two biases": biases, "the dot product alone": dots}, words, contexts)

# %% tags=["claim"]
assert np.abs(biases + dots - log_X).max() < 1 and dots.argmax() == 15
assert (biases[3, 3].round(1), dots[3, 3].round(1)) == (np.float32(1.1), 5)
assert log_X[3, 3].round(1) == 6.4

# %% [markdown]
# The biases say how common the two words are. The dot product says what is special about the pair.
# For *steam* and *engine*, the biases give only 1.1, and the dot product adds 5. Their sum, 6.1, is
# near the true 6.4.
#
# Must each word have two vectors? No. One set of vectors works too, but two sets have more freedom,
# and they fit the counts a little better.
#
# ### Exercise 1 · Predict a count
#
# Solve equation (7) for $X_{ij}$. Return the count that two vectors and two biases predict.


# %%
def predicted_count(w, w_tilde, b, b_tilde):
    # BEGIN SOLUTION
    return np.exp(w @ w_tilde + b + b_tilde)
    # END SOLUTION


# %%
check("predicted_count", predicted_count)

# %% [markdown] tags=["hint"]
# The dot product is `w @ w_tilde`. Which function undoes a logarithm?

# %% [markdown] tags=["solution"]
# So a count is a product of three factors: one for the word, one for the context, and one for the
# pair.

# %% [markdown]
# ## Does it work?
#
# Yes, roughly. For *solid*, the score was 1.1, and $\exp(1.1) = 3.0$, where we counted 3.7. For a
# wider test we use the whole of equation (7), with its biases. We predict a probe's two counts, and
# turn them into a ratio as in lesson 02. Each dot is a probe with a count above 10 near both words.
# (*Solid* is too rare near *steam* to be among them.)

# %% name="prediction_explorer" examples=["king|queen", "church|school", "sun|moon"]
create_prediction_explorer(wiki, trained, "ice", "steam")

# %% tags=["claim"]
from glove_edu.lessons.lesson03 import compute_log_ratios, compute_rms_factor

chosen, counted, predicted = compute_log_ratios(wiki, trained, "ice", "steam")
rows, j = wiki.vocabulary.get_indices(["ice", "steam"]), wiki.vocabulary["water"]
P = np.exp(trained.W[rows] @ trained.W_tilde[j] + trained.b[rows]) / wiki.totals[rows]
assert np.isclose(np.exp(predicted[chosen == j]), P[0] / P[1], rtol=1e-3)
assert 0.7 < np.corrcoef(counted, predicted)[0, 1] < 0.8
assert compute_rms_factor(predicted - counted) < 2.1 < 2.4 < compute_rms_factor(counted)
clear = np.abs(counted) > np.log(2)
assert clear.mean() < 0.5 and np.mean((counted * predicted)[clear] > 0) > 0.85
_, counted, predicted = compute_log_ratios(wiki, trained, "sun", "moon")
assert abs(compute_rms_factor(predicted - counted) - compute_rms_factor(counted)) < 0.1

# %% [markdown]
# The dots follow the diagonal. When a probe clearly favours *ice* or *steam*, the vectors usually
# know which. The exact numbers are rough, because only 100 numbers stand for thousands of counts.
# Most of these ratios lie between ½ and 2, so we compare with a dull method, which always guesses a
# ratio of 1.
#
# **Try** *king* and *queen*. Then try *sun* and *moon*, where the vectors typically miss by as much
# as that guess does.

# %% [markdown]
# ## What you learnt
#
# | step | what we did | why |
# |:--|:--|:--|
# | 1 | We asked the vectors to give ratios. | a wish, from lesson 02 |
# | 2 | We used the score $(w_i - w_{i'}) \cdot \tilde w_j$. | a simple choice |
# | 3 | We took $F = \exp$. | scores add, while ratios multiply |
# | 4 | We took logarithms, and added biases. | algebra, and a choice |
#
# The result is equation (7). It also suggests one reason why analogies work. If *king* / *queen*
# has the same ratios as *man* / *woman*, then the two pairs need the same scores, and so the same
# arrow. "Going deeper" compares their ratios.
#
# The chain does not prove that language works in this way. It shows which model a few simple wishes
# lead to.
#
# Next: [04 · The weighted loss](04_weighted_loss.ipynb). No vectors can satisfy (7) in every cell,
# so which cells matter most?
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### Why analogies work
#
# The chain suggests an answer to lesson 00's puzzle. Compare the ratios of two different pairs of
# words.

# %% name="analogy_ratios"
some_probes = ["he", "his", "the", "daughter", "her", "she"]
royal, plain = wiki.ratios("king", "queen", some_probes), wiki.ratios("man", "woman", some_probes)
table = [(a.probe, a.ratio, b.ratio) for a, b in zip(royal, plain, strict=True)]
ge.Table(["probe", "king / queen", "man / woman"], table)

# %% tags=["claim"]
assert all(0.5 < a / b < 2 and (a > 1) == (b > 1) for _, a, b in table)
# The control: over all well-counted probes, an unrelated pair's ratios agree far less.
some = ["king", "queen", "man", "woman", "bird", "fish"]
logs = np.log(np.array([wiki.row(word) for word in some]).clip(1e-9))
gaps = (logs[::2] - logs[1::2])[:, logs.min(axis=0) > np.log(10)]
assert np.corrcoef(gaps)[0, 1] > 0.3 and np.corrcoef(gaps)[0, 1] > np.corrcoef(gaps)[0, 2] + 0.2

# %% [markdown]
# For these probes, *king* differs from *queen* much as *man* differs from *woman*. Similar ratios
# need similar scores. If the scores were equal for every probe, the two arrows would be equal:
#
# $$w_\text{king} - w_\text{queen} = w_\text{man} - w_\text{woman}$$
#
# Real ratios agree only partly, so real arrows are only roughly the same. That is what we saw in
# lesson 00.
#
# ### Open task · Change the wish
#
# Suppose that step 1 had asked for the *difference* $P(j \mid i) - P(j \mid i')$ in place of the
# ratio. Follow the chain again. What rule must $F$ obey? What must the dot products equal? Would
# the vectors be good?

# %% [markdown] tags=["reveal"]
# Differences add along a chain, so the rule is $F(s + t) = F(s) + F(t)$. The simplest answer is
# $F(s) = s$, and then the dot products must match $P(j \mid i)$ itself, with no logarithm. For
# *ice* and *steam*, the probes *the* and *a* then have far larger differences than *solid* has. So
# common words would rule, as they did with raw counts in lesson 01.

# %% tags=["claim"]
gaps = dict(
    zip(wiki.words, abs(wiki.probabilities("ice") - wiki.probabilities("steam")), strict=True)
)
assert min(gaps["the"], gaps["a"]) > 20 * gaps["solid"]

# %% [markdown]
# ### Exercise 2 · Test a candidate
#
# `F` is a function that works on arrays, and `s` and `t` are arrays of the same length. Return the
# largest absolute gap between $F(s + t)$ and $F(s)\,F(t)$. (A rule of this kind is called a
# *homomorphism*.)


# %%
def homomorphism_gap(F, s, t):
    # BEGIN SOLUTION
    return np.abs(F(s + t) - F(s) * F(t)).max()
    # END SOLUTION


# %%
check("homomorphism_gap", homomorphism_gap)

# %% [markdown] tags=["hint"]
# `F(s + t)` has one number for each pair. A gap can be positive or negative.

# %% [markdown] tags=["solution"]
# One pair with a gap is enough to reject a candidate.

# %% [markdown]
# ### The proof that F is an exponential
#
# A vocabulary gives only finitely many scores. We **assume** that the rule $F(s + t) = F(s)\,F(t)$
# holds for all real numbers, and that $F$ is positive and continuous. Take logarithms of the rule:
#
# $$\log F(s + t) = \log F(s) + \log F(t)$$
#
# Let $c = \log F(1)$. We show that $\log F(s) = cs$, for more and more numbers $s$.
#
# 1. With $s = t = 0$, the rule gives $\log F(0) = 0$. With $t = -s$, it then gives
#    $\log F(-s) = -\log F(s)$.
# 2. Adding $s$ to itself again and again gives $\log F(ns) = n \log F(s)$, for every whole number
#    $n$.
# 3. So for a fraction $m/n$ we have $n \log F(m/n) = \log F(m) = mc$, and $\log F(m/n) = c\,m/n$.
# 4. Every real number is a limit of fractions. Since $F$ is continuous, $\log F(s) = cs$ for every
#    $s$.
#
# So $F(s) = \exp(cs)$. With $c = 0$ every ratio would be 1. Any other $c$ works equally well,
# because we can multiply all the word vectors by $c$ and then use $F = \exp$. Without an assumption
# such as continuity, there are other solutions, which jump wildly.
#
# ### Exercise 3 · Back to probabilities
#
# Suppose that equation (7) holds exactly. Return the matrix of $P(j \mid i)$, with one row for each
# word. You get neither the counts nor $b$. Why do you not need $b$?


# %%
def probabilities_from_vectors(W, W_tilde, b_tilde):
    # BEGIN SOLUTION
    unscaled = np.exp(W @ W_tilde.T + b_tilde)
    return unscaled / unscaled.sum(axis=1, keepdims=True)
    # END SOLUTION


# %%
check("probabilities_from_vectors", probabilities_from_vectors)

# %% [markdown] tags=["hint"]
# Row `i` of `W` is $w_i$, so `W @ W_tilde.T` holds every dot product. Solve (7) for $X_{ij}$, and
# then divide each row by its total.

# %% [markdown] tags=["solution"]
# Every cell in row $i$ has the same factor $\exp(b_i)$, so it cancels when we divide by the row's
# total.

# %% [markdown]
# ### Equation (6) is not the only solution
#
# When we matched the parts in step 4, we made a choice. We could add any number that depends only
# on $j$ to the right side of (6), because it cancels in the subtraction. So the context bias
# $\tilde b_j$ was allowed all along. If we choose to subtract the logarithm of how common $j$ is,
# the dot product becomes lesson 01's PMI.
#
# Leaving $b_i$ free, in place of fixing it at $\log X_i$, has a small price. Subtract (7) for word
# $i'$ from (7) for word $i$:
#
# $$\log \frac{P(j \mid i)}{P(j \mid i')} = (w_i - w_{i'}) \cdot \tilde w_j + \Big(b_i - b_{i'} - \log \frac{X_i}{X_{i'}}\Big)$$
#
# So equation (3) holds except for the term in the large brackets, which is the same for every
# probe. The learnt biases do rise with $\log X_i$, but a little more slowly. So this term matters
# when one word is much more common than the other.

# %% tags=["claim"]
assert 0.7 < np.polyfit(np.log(wiki.totals), trained.b, 1)[0] < 0.95

# %% [markdown]
# ### Exercise 4 · Win back equation (3)
#
# You get vectors and biases that satisfy (7), and the rows' totals $X_i$. Return a new `W` and a
# new `W_tilde`, each with **one more column**, that satisfy (3) exactly, with $F = \exp$.


# %%
def absorb_biases(W, W_tilde, b, totals):
    # BEGIN SOLUTION
    return np.column_stack([W, b - np.log(totals)]), np.column_stack([W_tilde, np.ones(len(b))])
    # END SOLUTION


# %%
check("absorb_biases", absorb_biases)

# %% [markdown] tags=["hint"]
# Write the term in the large brackets as "something about $i$, minus the same thing about $i'$".
# What must every probe's new number be, so that the dot product adds this term unchanged?

# %% [markdown] tags=["solution"]
# The term is a difference between two words, times 1. That is just one more term of a dot product.

# %% [markdown]
# ### Quiz · What follows?
#
# Accept equation (3), and accept that $F$ is positive, continuous, and turns sums into products.
# Some ratios differ from 1. Make no other choice. Which of these **must** be true? Give their
# letters as a string, such as `"ac"`.
#
# - **a.** A higher score means a higher ratio.
# - **b.** Doubling a score squares the ratio.
# - **c.** For each word $i$, the values $F(w_i \cdot \tilde w_j)$ add up to 1 over all $j$.
# - **d.** Two words with the same vector have the same row of counts.
# - **e.** If a probe is equally probable near two words, then its score is 0.

# %%
# BEGIN SOLUTION
what_follows = "be"
# END SOLUTION

# %%
check("what_follows", what_follows)

# %% [markdown] tags=["solution"]
# (b) is the rule with $s = t$. For (e), the only solution of $\exp(cs) = 1$ is $s = 0$. (a) fails
# if $c$ is negative, and (c) needs the choice that we made in equation (6). In (d) the
# probabilities must agree, but one word could be ten times as common as the other.

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("03")

# %% [markdown]
# ## Further reading
#
# - Pennington, Socher and Manning (2014), [GloVe: Global Vectors for Word
#   Representation](https://aclanthology.org/D14-1162/), section 3. It writes $j$ and $k$ for our
#   $i'$ and $j$. It reaches the rule of step 3 by asking that words and contexts can swap their
#   parts.
# - Arora, Li, Liang, Ma and Risteski (2016), [A Latent Variable Model Approach to PMI-based Word
#   Embeddings](https://aclanthology.org/Q16-1028/), reach a similar equation from a model of how
#   text is written.
