# %% [markdown]
# # 07 · word2vec
#
# **Can a program learn word vectors with no table of counts, just by guessing words?**
#
# It can. Your phone plays a guessing game when it offers the next word of a message, and a chatbot
# is trained on one. The method that we study is called word2vec. In this lesson you will
#
# - follow real numbers through a very small neural network;
# - derive its gradient, and train it in a few lines;
# - make it fast enough for a real text.
#
# *About 80 minutes, and 60 more for "Going deeper". You need gradient descent from lesson 05, and
# $P(j \mid i)$ from lesson 02.*

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, get_answer_or_solution, progress
from glove_edu.lessons.lesson07 import (
    HuffmanTree,
    create_forward_pass_stepper,
    create_gradient_descent_stepper,
    create_huffman_path_explorer,
    create_negative_sampling_stepper,
    create_neighbor_explorer,
    create_training_pairs_explorer,
    plot_count_matrices,
    plot_huffman_tree,
    plot_scores_against_pmi,
    sample_shifted_pmi_and_scores,
)

# %% [markdown]
# ## Two guessing games
#
# A window slides along the text, as in lesson 01. But now we do not count. We hide some words, and
# try to guess them.
#
# - In **skip-gram**, we are given the word in the centre, and we guess each of its neighbours.
# - In **CBOW** ("continuous bag of words"), we are given the neighbours, and we guess the centre.
#
# **Try it.** Move the centre, and change the model. What is given is blue, and what we guess is
# orange.

# %% name="training_pairs"
create_training_pairs_explorer("the ice of the lake melts in the warmth of spring")

# %% [markdown]
# Nobody has to write these questions or their answers. Any text is full of them.
#
# ## The network
#
# A **neural network** is a chain of simple steps, whose numbers are learnt. We go back to the four
# sentences of lesson 01. As in GloVe, each word has a word vector $w$ and a context vector
# $\tilde w$. Here they have three numbers each, and they start at random.
#
# The sentence is *ships sail far*. Skip-gram is given *sail*, and should guess *far*. Press
# **Next** to follow one example through the network. Then look at CBOW, which is given *ships* and
# *far*, and should guess *sail*.

# %% name="forward_pass"
text = ["ships sail far", "boats sail home", "dogs eat meat", "cats eat meat"]
words = ["ships", "boats", "sail", "far", "home", "dogs", "cats", "eat", "meat"]

start = np.random.default_rng(0).normal(0, 0.8, (2, 9, 3)).round(1)
create_forward_pass_stepper(words, *start, ["ships", "sail", "far"])

# %% [markdown]
# The two games differ only in how they make the vector $h$, which is called the **hidden layer**,
# since it lies between the input and the answer. After that, each word $j$ gets a score,
# $s_j = h \cdot \tilde w_j$.
#
# Scores can be any numbers, but a guess needs probabilities. The **softmax** makes them in two
# moves. First $\exp$ makes every score positive. Then we divide by the total, so that they add up
# to 1:
#
# $$\hat P_j = \frac{\exp(s_j)}{\exp(s_1) + \dots + \exp(s_V)}$$
#
# The hat marks the model's guess. `softmax` is just this formula.


# %%
def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum()


print(softmax(np.array([2, 1, 0])).round(2))

# %% [markdown]
# **Quick question.** You add 10 to every score. What happens to the probabilities?

# %% [markdown] tags=["reveal"]
# Nothing. Every $\exp(s_j)$ is multiplied by $\exp(10)$, and so is their total. Only the
# differences between scores matter.

# %% [markdown]
# ## Learning from one example
#
# Go back to skip-gram. Its guess is poor: *far* gets a probability of only 0.02. So its **error**,
# the guess minus the truth, is $0.02 - 1 = -0.98$. All the other words have positive errors.
#
# Let us use the rule of lesson 05. For each context vector, we multiply its error by $h$, and take
# a step in the opposite direction. The learning rate is 0.5, and for now we hold $h$ still. Press
# **Next**, and watch the bar of *far*.

# %% name="gradient_descent"
create_gradient_descent_stepper(words, *start, "sail", "far")

# %% [markdown]
# The rule works. The vector of *far* is pulled along $h$, so its score rises. The other scores
# fall, and the most confident wrong guess falls fastest. (The probabilities must add up to 1, so a
# few small ones rise at first.) But where does the rule come from? It is again gradient descent, on
# a new loss.
#
# ## The loss and its gradient
#
# A good model gives a high probability to the word that really came. Multiply these probabilities
# over all the examples, and you get the **likelihood** of the text. We want it to be large.
#
# A logarithm turns that product into a sum, and a minus sign turns "large" into "small". So each
# example has this cost, which is called the **cross-entropy**:
#
# $$\text{cost} = -\log \hat P_\text{true}$$
#
# A probability of 1 costs nothing, 0.5 costs 0.7, and 0.01 costs 4.6. As in lesson 04, the loss is
# the sum of all the costs. The softmax is a fraction, so its logarithm is a difference:
#
# $$\text{cost} = -\log \frac{\exp(s_\text{true})}{\text{total}} = -s_\text{true} + \log(\text{total})$$
#
# Now we find the slope of the cost with respect to one score, $s_j$. We take the two terms in turn.
#
# 1. The first term has a slope of $-1$ if $j$ is the true word, and 0 if it is not.
# 2. Only one term of the total depends on $s_j$, so the total has the slope $\exp(s_j)$. By the
#    chain rule, $\log(\text{total})$ then has the slope $\exp(s_j) / \text{total}$. That is
#    $\hat P_j$.
#
# Let $\text{truth}_j$ be 1 for the true word, and 0 for the others. Together, the slope is
#
# $$e_j = \hat P_j - \text{truth}_j$$
#
# This is exactly the error that we used above. The rest is as in lesson 04. A score is a dot
# product, so each vector's gradient is the error times the *other* vector. The vector $h$ is in
# every score, so it gets one such term from every word.
#
# $$\text{for } \tilde w_j: \quad e_j\, h \qquad\qquad \text{for } h: \quad \sum_j e_j\, \tilde w_j$$
#
# ### Exercise 1 · One example's gradients
#
# `h` is a vector, `W_tilde` has a row for each word, and `true` is the row number of the true word.
# Return the gradient for `h`, and then the gradient for the whole of `W_tilde`.


# %%
def softmax_gradients(h, W_tilde, true):
    # BEGIN SOLUTION
    errors = softmax(W_tilde @ h)
    errors[true] -= 1
    return errors @ W_tilde, np.outer(errors, h)
    # END SOLUTION


# %%
check("softmax_gradients", softmax_gradients)

# %% [markdown] tags=["hint"]
# Follow the picture: scores, softmax, errors. `np.outer(errors, h)` makes a matrix whose row $j$ is
# $e_j\, h$.

# %% [markdown] tags=["solution"]
# Only the true word has a negative error, so only its vector is pulled towards $h$. Every other
# word is pushed away, and a confident wrong guess is pushed hardest.

# %% [markdown]
# ## Train it
#
# Now we play skip-gram on the four sentences, 300 times over. The loop calls the function of
# exercise 1, under the name `gradients`. We give each vector six numbers this time. In skip-gram,
# $h$ is a copy of $w_i$, so the gradient for $h$ moves $w_i$. (In CBOW, it is divided equally among
# the given words.) <span class="in-notebook">If you skipped the exercise, the course's own answer
# stands in.</span>

# %% tags=["nbval-ignore-output", "notebook"]
gradients = get_answer_or_solution("07", "softmax_gradients", globals())

# %%
sentences = [[words.index(word) for word in sentence.split()] for sentence in text]
examples = [(i, j) for ids in sentences for i in ids for j in ids if i != j]  # the whole sentence

W, W_tilde = np.random.default_rng(0).normal(0, 0.3, (2, 9, 6))
for i, j in examples * 300:
    for_h, for_W_tilde = gradients(W[i], W_tilde, j)
    W[i] -= 0.02 * for_h
    W_tilde -= 0.02 * for_W_tilde

# %% [markdown]
# **Predict:** *ships* has two neighbours, *sail* and *far*. What probability will the trained model
# give to each? On the left are its guesses. On the right is $P(j \mid i)$, from the counts. Here
# every sighting counts 1, whatever its distance.

# %% name="learned_probabilities"
X = np.zeros((9, 9))
for i, j in examples:
    X[i, j] += 1

guesses = np.array([softmax(W_tilde @ w) for w in W])
P = X / X.sum(axis=1, keepdims=True)
plot_count_matrices(
    {"learnt by guessing, %": np.round(100 * guesses), "counted, %": 100 * P}, words, words
)

# %% tags=["claim"]
assert np.abs(guesses - P).max() < 0.05

# %% [markdown]
# The two tables are nearly the same, although the training loop never counted anything. Here is the
# reason. For *ships*, the truth for *sail* is 1 in half of the examples, and 0 in the others. When
# the guess is one half, the errors are −0.5 and +0.5. They cancel, and training stops moving. The
# same holds in every cell. **Guessing and counting use the same evidence.**
#
# Now look at the rows of *dogs* and *cats*. The two words must make the same guesses, and the easy
# way to do that is to have nearly the same vector. This is how a guessing game finds similar words.

# %%
toy = ge.WordVectors(words, W)
toy.most_similar("dogs", 3)

# %% tags=["claim"]
assert toy.similarity("ships", "boats") < 0.3
assert toy.similarity("dogs", "cats") > 0.95 and toy.most_similar("dogs", 2)[1][1] < 0.5

# %% [markdown]
# If you try *ships*, you will not find *boats* near it. Lesson 01's SVD joined those two by
# dropping detail. This model has learnt the whole tiny table, including the one word in which they
# differ. A real text is too large for that, and there we will find *boat* beside *ship*.
#
# This is a good place for a break.
#
# ## Negative sampling
#
# There is one problem. To learn from one example, the softmax must score every word in the
# vocabulary, and move every $\tilde w_j$. With 35,000 words and 20 million examples, that is far
# too slow.
#
# So word2vec asks an easier question: **is this pair real, yes or no?** It shows the model the real
# neighbour, and also a few **noise words**, which are drawn at random. The model should say yes to
# the first, and no to the rest. Without the noise, it could just say yes to everything.
#
# The **sigmoid** function, $\sigma$ ("sigma"), turns one score into the chance of a yes. For the
# scores −3, 0 and 3, it gives 0.05, 0.5 and 0.95.
#
# $$\sigma(s) = \frac{1}{1 + \exp(-s)}$$
#
# Here is the real pair (*ships*, *sail*), with two noise words. The blue arrow is $h$, which we
# hold still again. The black arrows show how each context vector will move. Press **Next**, and
# watch the errors in the table shrink.

# %% name="negative_sampling"
create_negative_sampling_stepper()

# %% [markdown]
# The real neighbour is pulled along $h$, which raises its score. The noise words are pushed the
# other way. In real training, $h$ moves too.
#
# The probability of a no is $1 - \sigma(s)$, which equals $\sigma(-s)$. As before, each answer
# costs minus the logarithm of the probability of the truth:
#
# $$\text{cost} = -\log \sigma(s_\text{real}) \; - \sum_\text{noise words} \log \sigma(-s_\text{noise})$$
#
# We need no new gradient, because the sigmoid is a softmax of two answers. Only differences between
# scores matter, so we may give "no" the score 0, and "yes" the score $s$. Then divide the top and
# the bottom by $\exp(s)$:
#
# $$\hat P_\text{yes} = \frac{\exp(s)}{\exp(s) + \exp(0)} = \frac{1}{1 + \exp(-s)}$$
#
# So the error is again the guess minus the truth: $\sigma(s) - 1$ for the real word, and
# $\sigma(s)$ for a noise word. Each gradient is again the error times the other vector. But with
# $k = 5$ noise words, an example needs only 6 scores in place of 35,000.
#
# **Quick question.** The noise words are picked at random, so sometimes we pick a word that really
# does stand near *ships*. Why does the model still learn?

# %% [markdown] tags=["reveal"]
# That word is pushed away only as often as chance picks it. It is pulled in every time that it
# really stands near *ships*. So it usually still ends with a higher score than a word that never
# does.

# %% [markdown]
# ## On a real text
#
# The library trains skip-gram with negative sampling on the dictionary of lesson 02, which has
# three million tokens. That takes about ten seconds. We keep word2vec's usual settings: a window of
# 5, and $k = 5$. The library sizes its steps with AdaGrad, from lesson 05.

# %% name="nearest_neighbors" tags=["nbval-ignore-output"] examples=["king", "father", "music", "green"]
webster = ge.datasets.load_corpus("webster")
skipgram = ge.Word2Vec(dim=50, epochs=3).fit(webster)
create_neighbor_explorer(skipgram.vectors_, "ship")

# %% tags=["claim"]
assert "boat" in dict(skipgram.vectors_.most_similar("ship", 8))
assert 0.5 < ge.evaluate.similarity(skipgram.vectors_).score < 0.65

# %% [markdown]
# **Try it** with *king*, *father* and *music*. The game has produced word vectors. We never cared
# about the guesses themselves. By custom, word2vec keeps only $W$, where the GloVe paper adds
# $\tilde W$. Lesson 09 compares these vectors with GloVe's.
#
# ## What you learnt
#
# - Skip-gram guesses the neighbours from a word. CBOW guesses a word from the mean of its
#   neighbours.
# - The softmax turns scores into probabilities, and the slope of the cost is the guess minus the
#   truth.
# - Negative sampling replaces the softmax by a few yes-or-no questions. A high score then means
#   that two words meet more often than by chance.
# - Skip-gram never counts, but it learns from the same evidence as GloVe.
#
# Next: [08 · fastText](08_fasttext.ipynb), where the same network sorts texts by subject.
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### Bug hunt · A cost with no floor
#
# This should be the cost of negative sampling. It gets one vector `h`, the real word's vector, and
# a matrix with a row for each noise word. It has **two** bugs.


# %%
def sigmoid(s):
    return 1 / (1 + np.exp(-s))


# %%
def noise_contrast_loss(h, real, noise):
    # BEGIN SOLUTION
    return -np.log(sigmoid(real @ h)) - np.log(sigmoid(-noise @ h)).sum()
    # STARTER
    # return -np.log(sigmoid(real @ h)) + np.log(sigmoid(noise @ h)).mean()
    # END SOLUTION


# %%
check("noise_contrast_loss", noise_contrast_loss)

# %% [markdown] tags=["hint"]
# What should a noise word with a score of −100 cost? And should five noise words cost more than
# one?

# %% [markdown] tags=["solution"]
# The minus sign belongs inside the sigmoid. With $+\log \sigma(s)$, the model is rewarded without
# limit for pushing away noise that it already rejects. And a mean would quietly set $k$ to 1.

# %% [markdown]
# ### Exercise 2 · CBOW's hidden layer
#
# A text is an array `ids` of row numbers of `W`. Return CBOW's $h$ for the place `here`: the mean
# vector of its neighbours, up to `window` places away on each side. Near an end of the text there
# are fewer neighbours.


# %%
def cbow_hidden(W, ids, here, window):
    # BEGIN SOLUTION
    before, after = ids[max(here - window, 0) : here], ids[here + 1 : here + 1 + window]
    return W[np.concatenate([before, after])].mean(axis=0)
    # END SOLUTION


# %%
check("cbow_hidden", cbow_hidden)

# %% [markdown] tags=["hint"]
# Take two slices of `ids`. What does Python do with a slice that starts below 0?

# %% [markdown] tags=["solution"]
# A negative start counts from the far end, so it must be clipped. The centre is left out by its
# place, not by its id: another occurrence of the same word is a fair neighbour.

# %% [markdown]
# ### Two ways to calm the common words
#
# Like GloVe's weight $f$, two rules stop *the* and *of* from taking over. Both were found by
# experiment.
#
# First, word $j$ is drawn as noise with a probability $Q_j$ that is in proportion to its count to
# the power 3/4. So common words are drawn less often than they occur.
#
# Second, common words are deleted at random before each pass. This is **subsampling**. In the
# dictionary, about one *the* in seven survives. The other words move closer together, so here
# *lake* can see *warmth*.

# %%
create_training_pairs_explorer(
    "the ice of the lake melts in the warmth of spring", webster.vocabulary
)

# %% tags=["claim"]
from glove_edu.lessons.lesson07 import compute_keep_probabilities

assert (
    round(
        1 / compute_keep_probabilities(webster.vocabulary.counts, 1e-3)[webster.vocabulary["the"]]
    )
    == 7
)

# %% [markdown]
# ### What negative sampling learns
#
# In one pass, the pair $(i, j)$ is real $X_{ij}$ times, and each time it pulls its score up by
# $1 - \sigma(s)$. Word $i$ draws $k X_i$ noise words, so $j$ is its noise about $k X_i Q_j$ times.
# Each of those pushes the score down by $\sigma(s)$. The score stops moving when the two balance:
#
# $$X_{ij}\, \big(1 - \sigma(s)\big) = k X_i Q_j\, \sigma(s)$$
#
# Since $\sigma(s) / (1 - \sigma(s)) = \exp(s)$, the best score is
#
# $$w_i \cdot \tilde w_j = \log X_{ij} - \log X_i - \log (k Q_j)$$
#
# This is GloVe's equation (7), with the biases fixed at $b_i = \log X_i$ and
# $\tilde b_j = \log(k Q_j)$. It is also lesson 01's PMI, with $Q$ as the measure of chance, minus
# $\log k$. So it is called **shifted PMI** (Levy and Goldberg 2014).
#
# Let us test this on a model without subsampling. For some cells, we compare its dot products with
# the shifted PMI of the counts.

# %% name="shifted_pmi"
model = ge.Word2Vec(sample=0, epochs=3).fit(webster)
panels = sample_shifted_pmi_and_scores(model, webster)
plot_scores_against_pmi(panels)

# %% tags=["claim"]
low, high = (np.corrcoef(*pair)[0, 1] for pair in panels.values())
assert low < 0.6 and high > 0.9 and abs(np.mean(np.subtract(*panels["counts above 100"]))) < 0.25

# %% [markdown]
# The large counts lie along the line that the theory predicts, and the small counts do not. A cell
# pulls only as often as it is met, so small counts have little weight, just as in GloVe. They lie
# mostly below the line: many are chance meetings, and the model predicts less than was counted.
#
# One difference remains: noise words also push down the pairs that *never* meet, which GloVe
# ignores.
#
# ### Exercise 3 · Undo the noise
#
# Suppose that a matrix of `scores` has reached the shifted PMI exactly. You know `Q`, but you do
# not know $k$. Return the matrix of $P(j \mid i)$.


# %%
def undo_the_noise(scores, Q):
    # BEGIN SOLUTION
    unscaled = np.exp(scores) * Q
    return unscaled / unscaled.sum(axis=1, keepdims=True)
    # END SOLUTION


# %%
check("undo_the_noise", undo_the_noise)

# %% [markdown] tags=["hint"]
# Solve for $X_{ij} / X_i$, with $k$ left in. What do you know about each row of probabilities?

# %% [markdown] tags=["solution"]
# Each row must add up to 1, which fixes $k$. So negative sampling is not just a cheap softmax. A
# high score means "more often than chance", and not "often".

# %% [markdown]
# ### Another fast way: a tree
#
# **Hierarchical softmax** finds a word by a series of yes-or-no questions. The words are the leaves
# of a tree. Each fork has a vector, and it says yes with a probability of
# $\sigma(h \cdot \text{that vector})$. A word's probability is the product along its path. Each
# fork only splits what reaches it, so the words' probabilities add up to 1.

# %%
times_seen = np.array([" ".join(text).split().count(word) for word in words])
plot_huffman_tree(HuffmanTree(times_seen), words, times_seen, "boats")

# %% [markdown]
# Each question takes time, so the rarest words should get the longest paths. **Huffman's
# algorithm** builds the best tree. It joins the two groups with the smallest counts, again and
# again, until one group is left. The picture shows the counts.
#
# Here is a CBOW model with such a tree, trained on the dictionary. A word needs about ten questions
# on average. **Try** the context *the king and his court*. Which turns become unlikely?

# %% examples=["the king and his court|ice", "frozen water and snow|the"]
cbow = ge.Word2Vec(architecture="cbow", loss="hierarchical", epochs=3).fit(webster)
create_huffman_path_explorer(cbow, "frozen water and snow", "ice")

# %% [markdown] tags=["reveal"]
# The last few turns change most. Each of them chooses among only a few words. An early fork must
# divide thousands of unrelated words, since Huffman's algorithm sees only counts.

# %% tags=["claim"]
tree, ice = cbow.tree_, webster.vocabulary["ice"]
assert 9 < np.average(tree.depths, weights=webster.vocabulary.counts) < 11
H = cbow.vectors_.sentence_vectors(["frozen water and snow", "the king and his court"])
nodes, turns = tree.nodes[ice, : tree.depths[ice]], tree.turns[ice, : tree.depths[ice]]
apt, odd = np.log(sigmoid(turns * (H @ cbow.W_tilde_[nodes].T)))
assert (apt - odd)[-5:].sum() > 2 * (apt - odd)[:5].sum()

# %% [markdown]
# ### Exercise 4 · Build the tree
#
# You get a list of two or more counts, in any order. Return each word's depth in a Huffman tree,
# which is the number of turns from the root. For `[8, 4, 2, 1]` the answer is `[1, 2, 3, 3]`. Do
# not use `HuffmanTree`.


# %%
def huffman_depths(counts):
    # BEGIN SOLUTION
    depths = np.zeros(len(counts), int)
    groups = [(count, [word]) for word, count in enumerate(counts)]
    while len(groups) > 1:
        (a, first), (b, second), *groups = sorted(groups)
        depths[first + second] += 1
        groups.append((a + b, first + second))
    return depths
    # END SOLUTION


# %%
check("huffman_depths", huffman_depths)

# %% [markdown] tags=["hint"]
# You need not store the tree. Keep a list of (total count, words in the group). What does a join do
# to the depth of every word in the two groups?

# %% [markdown] tags=["solution"]
# A join puts one more fork above all its words. The new group must compete with the others again,
# so we sort each time; for a large vocabulary, `heapq` does that faster.

# %% [markdown]
# ### Open task · Put the theory at risk
#
# If the theory of shifted PMI is right, what happens to the scores of the large counts when $k$
# rises from 5 to 20? Write down a number. <span class="in-notebook">Then train with `negative=20`,
# and draw the picture again.</span>

# %% [markdown] tags=["reveal"]
# Each best score loses $\log 20 - \log 5$, which is about 1.4. When we tried it, the scores of the
# counts above 100 fell by 1.4 on average.

# %% tags=["claim"]
more = ge.Word2Vec(sample=0, epochs=3, negative=20).fit(webster)
fall = np.mean(
    panels["counts above 100"][1]
    - sample_shifted_pmi_and_scores(more, webster)["counts above 100"][1]
)
assert round(fall, 1) == np.float32(1.4)

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("07")

# %% [markdown]
# ## Further reading
#
# - Mikolov, Chen, Corrado and Dean (2013), [Efficient Estimation of Word Representations in Vector
#   Space](https://arxiv.org/abs/1301.3781): CBOW and skip-gram.
# - Mikolov, Sutskever, Chen, Corrado and Dean (2013), [Distributed Representations of Words and
#   Phrases and their Compositionality](https://arxiv.org/abs/1310.4546): negative sampling and
#   subsampling.
# - Levy and Goldberg (2014), *Neural Word Embedding as Implicit Matrix Factorization*: shifted PMI.
# - The library's own code is in `glove_edu/models/word2vec/`. Its `__init__.py` gives a reading
#   order.
