# %% [markdown]
# # 11 · From word vectors to language models
#
# **Chatbots can write whole essays. What do they have to do with word vectors?**
#
# They are built on them. In this lesson you will open a real, small **transformer**, which is the
# kind of network inside a chatbot. You will
#
# - find the table of word vectors that it starts from, and compare it with ours;
# - watch it separate the two meanings of *bank*;
# - work out its main step, attention, by hand.
#
# *About 70 minutes, and 35 more for "Going deeper". You need the softmax from lesson 07.*

# %% [markdown]
# The model is called MiniLM, and it is a download of 91 MB. Without it, the lesson uses results
# that we stored from it, and every cell still runs. <span class="in-notebook">To try sentences of
# your own, set `DOWNLOAD = True`. If you have its files already, set `FOLDER`.</span>

# %% tags=["nbval-ignore-output"]
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.datasets import minilm, wikipedia
from glove_edu.lessons.lesson11 import (
    Transformer,
    compute_sense_separation,
    create_attention_head_explorer,
    create_attention_stepper,
    create_word_sense_stepper,
    plot_attention_weights,
    plot_sense_separation,
    plot_transformer_architecture,
)

DOWNLOAD, FOLDER = False, None

model = minilm.load_transformer_or_stored_results(FOLDER, DOWNLOAD)
model

# %% [markdown]
# ## The whole model in one picture
#
# Our vectors have one limit that no amount of text can remove. *Bank* has only one vector, whether
# it means the side of a river or a place for money. A transformer starts from one vector for each
# word too. But then it changes that vector to fit the sentence.

# %% name="transformer_architecture"
reading = model.read("we sat on the bank of the river")
plot_transformer_architecture(reading)

# %% [markdown]
# The picture shows 5 of each vector's 384 numbers. In step 2, the model also adds a vector for each
# token's place in the sentence. Without that, it could not tell *dog bites man* from *man bites
# dog*.
#
# A **layer** is one round of changes to all the vectors. Its first half, attention, is the main
# idea of this lesson. Its second half is a small network that works on each vector alone.
#
# `[CLS]` and `[SEP]` mark the start and the end of the text. A rare word is cut into pieces, each
# with a vector of its own, so the model can read almost any English word. `##` marks a piece that
# continues a word.

# %% name="wordpiece_tokens"
print(*model.split("an unfreezable riverbank"))

# %% [markdown]
# ## It starts with a table of word vectors
#
# Step 2 of the picture looks up each token in a table. That table is just like our $W$, so we can
# give it our own tests. We use the words of lesson 01 that both models know.
#
# **Predict:** this table was never trained by itself. It was trained as a part of the whole
# network, whose last task was to match sentences that belong together. Will it work alone?

# %% name="embedding_comparison" tags=["nbval-ignore-output"]
words = [word for word in wikipedia.load_counts().words if word in model.table]
tables = {"GloVe": ge.datasets.load_vectors().subset(words), "MiniLM": model.table.subset(words)}

rows = []
for name, table in tables.items():
    score = ge.evaluate.analogies(table).score
    rows.append((name, f"{score:.0%}", ", ".join(dict(table.most_similar("ship", 5)))))
ge.Table(["table", "analogies", "nearest to ship"], rows)

# %% tags=["claim"]
assert all(0.7 < ge.evaluate.analogies(table).score < 0.85 for table in tables.values())
assert all(
    {"boat", "vessel"} <= {*dict(table.most_similar("ship", 5))} for table in tables.values()
)

# %% [markdown]
# It works at least as well as ours. (These common words allow only about half of lesson 06's
# questions, and make an easier test.)
#
# ## Then the layers bring in the sentence
#
# Here are three sentences about rivers, and three about money. We take the vector of *bank* from
# each, and work out the cosine between every two of them. Each press of **Next** adds one layer.

# %% name="word_senses"
sentences = [
    "we sat on the bank of the river",
    "the boat drifted to the muddy bank",
    "fish swim near the bank of the stream",
    "she paid her money into the bank",
    "the bank gave him a large loan",
    "the bank raised its interest rates",
]
create_word_sense_stepper(model, "bank", sentences)

# %% [markdown]
# At first all six are nearly the same. They differ only by their place in the sentence. After layer
# 3, every cosine inside the two frames is higher than every cosine outside them, though some gaps
# are small. The river banks are more like each other, and so are the money banks. After the last
# layers the split is less tidy, but it is still there on average.
#
# We can measure this as one number, the **gap**. It is the mean cosine inside the frames, minus the
# mean cosine outside them. As a control, we also run the model with each token allowed to look only
# at itself.

# %% name="sense_separation"
gaps = {
    "the real model": [
        compute_sense_separation(model, "bank", sentences, layer) for layer in range(7)
    ],
    "tokens cannot see each other": [
        compute_sense_separation(model, "bank", sentences, layer, attend=False)
        for layer in range(7)
    ],
}
plot_sense_separation(gaps)

# %% tags=["claim"]
real, alone = gaps.values()
assert compute_sense_separation(model, "the", sentences, 6) > 0.05
from glove_edu.lessons.lesson11 import compute_contextual_cosines

third = compute_contextual_cosines(model, "bank", sentences)[3]
assert min(third[:3, :3].min(), third[3:, 3:].min()) > third[:3, 3:].max()
assert 0.45 < ge.evaluate.analogies(tables["MiniLM"]).coverage < 0.55
assert real[0] < 0.02 and real[3] > 0.1 and min(real[1:]) > 0.05 and max(alone) < 0.02

# %% [markdown]
# The gap opens over the first three layers. When the tokens cannot see each other, it never opens.
# So the difference comes from the other words. This is not special to words with two meanings.
# Every token takes on some of its sentence's topic, even *the*.
#
# The part of a layer that brings in the other words is called **attention**.
#
# ## Attention, by hand
#
# In attention, a token collects a little from each token of its sentence. A layer does this in 12
# separate ways, which are called **heads**. So one head can look for the topic, while another looks
# at the token just before. Here is one head of the first layer. We chose it because it is easy to
# read.

# %% name="attention_weights"
here = reading.tokens.index("bank")
plot_attention_weights(reading.tokens, here, reading.attention[0, 4, here])

# %% tags=["claim"]
assert reading.tokens[reading.attention[0, 4, here].argmax()] == "river"
assert 0.6 < reading.attention[0, 4, here].max() < 0.8

# %% [markdown]
# *Bank* takes most from *river*. How does the head choose these shares? It gives each token three
# short vectors.
#
# | vector | what it says |
# |:--|:--|
# | **query** | what this token is looking for |
# | **key** | the label that other tokens search for |
# | **value** | what this token hands over |
#
# Here is the calculation, with three tokens and made-up numbers. Press **Next**. Steps 2 and 3 are
# the same as in lesson 07's network.

# %% name="attention_computation"
create_attention_stepper()

# %% [markdown]
# The key of *river* fits the query best, so *bank* collects mostly the value of *river*. In
# symbols, token $i$ does this:
#
# $$s_{ij} = \frac{\text{query}_i \cdot \text{key}_j}{\sqrt{32}} \qquad \text{shares} = \text{softmax of the scores} \qquad \text{collected}_i = \sum_j \text{share}_{ij} \times \text{value}_j$$
#
# Our small example left out the division. MiniLM's queries and keys have 32 numbers, so a dot
# product has 32 terms. Plus and minus terms partly cancel, and the sum is about $\sqrt{32}$ times
# as large as one term. Without the division, such large scores would give one token nearly all of
# the share.
#
# Each of the three short vectors is the token's own vector times a learnt matrix, plus a learnt
# bias. Let us use MiniLM's matrices, and work out the shares of *bank* in our real sentence.

# %% name="attention_scores" tags=["nbval-ignore-output"]
H = reading.states[0]  # a row for each token, before the first layer
matrices = model.head(layer=0, head=4)  # Python counts from 0: head 5 of layer 1
queries, keys, values = [H @ matrix + bias for matrix, bias in matrices]

scores = keys @ queries[here] / np.sqrt(32)
shares = np.exp(scores) / np.exp(scores).sum()
collected = shares @ values
print(f"From {H.shape[1]} numbers for each token, this head collects {len(collected)}.")
ge.Table(
    ["", *reading.tokens],
    [("score", *(f"{x:.1f}" for x in scores)), ("share", *(f"{x:.2f}" for x in shares))],
)

# %% tags=["claim"]
assert np.allclose(shares, reading.attention[0, 4, here], atol=0.002)

# %% [markdown]
# These are the shares in the picture of the real head. The 12 heads' results are put side by side,
# which makes 12 × 32 = 384 numbers again. These go through one more matrix, and are then **added**
# to the token's vector. So the vector has become "*bank*, plus something that it took from
# *river*".
#
# **Quick question.** CBOW also mixes the vectors of a word's neighbours. What is new here?

# %% [markdown] tags=["reveal"]
# CBOW gives every neighbour the same share. In attention, the shares depend on the words, so
# *river* can count for much more than *the*.

# %% [markdown]
# ### Exercise 1 · A whole head
#
# Do this for all the tokens at once. `queries`, `keys` and `values` have one row for each token.
# Return the matrix whose row $i$ is what token $i$ collects. Do not assume that the keys have 32
# numbers.


# %%
def attention_head(queries, keys, values):
    # BEGIN SOLUTION
    unscaled = np.exp(queries @ keys.T / np.sqrt(keys.shape[1]))
    return unscaled / unscaled.sum(axis=1, keepdims=True) @ values
    # END SOLUTION


# %%
check("attention_head", attention_head)

# %% [markdown] tags=["hint"]
# One matrix product gives all the scores. Each *row* of shares must add up to 1. A second product
# mixes the values.

# %% [markdown] tags=["solution"]
# These two lines are the centre of every transformer, from this one to the largest chatbot.

# %% [markdown]
# ## From here to a chatbot
#
# A **language model** gives a probability to every token that could come next. To write, it picks
# one token by these probabilities, adds it to the text, and guesses again. We can build the
# simplest one from counts of which word follows which, in the dictionary of lesson 02.

# %% name="bigram_model"
following = ge.count_cooccurrences(ge.datasets.load_corpus("webster"), window=1, symmetric=False)
options, P = following.vocabulary.words, following.probabilities("fresh")
print("after fresh:", ", ".join(f"{options[j]} {P[j]:.0%}" for j in np.argsort(-P)[:3]))

text, rng = ["fresh"], np.random.default_rng(0)
for _ in range(12):
    text.append(rng.choice(options, p=following.probabilities(text[-1])))
print(*text)

# %% [markdown]
# Each pair of words comes from the dictionary, but the whole has no meaning. This model sees only
# the last word. A chatbot runs the same loop, but attention lets each guess use the **whole** text
# so far.
#
# MiniLM only turns a text into vectors, and it cannot write. A chatbot has the same parts, with
# three changes.
#
# 1. Each token may look only at itself and at the tokens **before** it. Otherwise, in training, it
#    could see the word that it must guess.
# 2. The last token's final vector is used as lesson 07's $h$, to guess the **next** token with a
#    softmax.
# 3. It is far larger, with billions of parameters in place of 23 million. After learning to guess,
#    it is trained further to follow instructions.
#
# The guessing is learnt with the cost that you derived in lesson 07, and by following gradients as
# in lesson 05.
#
# ### Quiz · What changes with the sentence?
#
# The same model reads two different sentences with *bank* in them. Which of these can differ
# between the two readings? Give their letters as a string, such as `"ab"`.
#
# - **a.** The row of *bank* in the table.
# - **b.** The matrix that makes a head's queries.
# - **c.** The shares that *bank* takes from the other tokens.
# - **d.** The vector of *bank* after the last layer.

# %%
# BEGIN SOLUTION
what_changes = "cd"
# END SOLUTION

# %%
check("what_changes", what_changes)

# %% [markdown] tags=["solution"]
# The table and the matrices are parameters, which only training changes. The shares and the layers'
# vectors are worked out again for each sentence.

# %% [markdown]
# ## What you learnt
#
# - A transformer begins with a table of word vectors, which is much like the one that you trained.
# - Its layers change each token's vector to fit the sentence.
# - Attention is dot products, a softmax and a weighted mean.
# - A chatbot is such a network, trained to guess the next token.
#
# Other books have their own names for these parts.
#
# | here | elsewhere |
# |:--|:--|
# | the table of word vectors | the embedding layer |
# | the vector for a token's place | a position embedding |
# | attention within one text | self-attention |
# | the small network | the feed-forward layer |
# | adding the result to the token's vector | a residual connection |
# | a model like MiniLM, and one like a chatbot | an encoder, and a decoder |
#
# This is the last lesson. You have gone from counting words to the inside of a language model.
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### Are the two tables the same map?
#
# Perhaps MiniLM's table and ours are the same map, at different angles. We rotate ours onto
# MiniLM's, as in lesson 10. (Our 100 dimensions fit inside its 384, as a sheet of paper fits in a
# room.) To keep the test fair, we hold out one word in five, and fit the rotation on the rest. Then
# we see where the held-out words land.

# %% name="embedding_alignment" tags=["nbval-ignore-output"]
held_out = words[::5]
theirs = tables["MiniLM"]
rotated = tables["GloVe"].aligned_to(theirs.subset(w for n, w in enumerate(words) if n % 5))

landed = [theirs.most_similar(rotated[word], 1)[0][0] for word in held_out]
print(f"{np.mean(np.array(landed) == held_out):.0%} land nearest to their own row.")

# %% tags=["claim"]
assert 0.63 < np.mean(np.array(landed) == held_out) < 0.72 and 3900 < len(words) <= 4000
mixed = ge.WordVectors(words, np.random.default_rng(0).permutation(theirs.matrix))
wrong = tables["GloVe"].aligned_to(mixed.subset(w for n, w in enumerate(words) if n % 5))
assert np.mean([mixed.most_similar(wrong[w], 1)[0][0] == w for w in held_out]) < 0.005

# %% [markdown]
# Two in three land on the right word, where chance would give one in 4,000. Two very different
# methods have found maps with much in common. Both learnt from Wikipedia, though MiniLM read much
# else too.
#
# ### Open task · What do the other heads do?
#
# Go through the 12 heads of layer 1. Find one that does the same simple thing in both sentences.
# Then look at layer 3. Which token gets most of the attention there?

# %%
create_attention_head_explorer(model, "bank", [sentences[0], sentences[4]])

# %% [markdown] tags=["reveal"]
# Head 3 of layer 1 looks at the token just before. In layer 3, most heads give most of their
# attention to `[CLS]`. Most heads are harder to read than ours. A large share also does not prove
# that a token matters, since its value may be small.

# %% tags=["claim"]
for r in map(model.read, sentences):
    shares = r.attention[:, :, r.tokens.index("bank")]
    assert shares[0, 2].argmax() == r.tokens.index("bank") - 1
    assert np.sum(shares[2].argmax(axis=1) == 0) > 6

# %% [markdown]
# ### Exercise 2 · Look only backwards
#
# Turn a matrix of `scores` into the shares of a chatbot's head. Token $i$ may look at itself and at
# earlier tokens, but not at later ones. Each row must still add up to 1.


# %%
def backward_shares(scores):
    # BEGIN SOLUTION
    unscaled = np.tril(np.exp(scores))
    return unscaled / unscaled.sum(axis=1, keepdims=True)
    # END SOLUTION


# %%
check("backward_shares", backward_shares)

# %% [markdown] tags=["hint"]
# `np.tril` sets everything above the diagonal to 0. Should you use it before $\exp$, or after?

# %% [markdown] tags=["solution"]
# With this rule, one reading of a text gives a fair guess at every next token, because no token can
# see its own answer.

# %% [markdown]
# ### The whole layer
#
# A layer's small network multiplies by a matrix, sets the negative results to nearly 0, and
# multiplies by another matrix.
#
# Here is the code that ran the model, from `glove_edu/transformer.py`. `_apply_linear` multiplies
# by a learnt matrix and adds a bias. `_apply_layer_norm` brings each token's numbers back to a
# standard size. You can find your own exercise in the second method.

# %%
import inspect

print(inspect.getsource(Transformer.layer))
print(inspect.getsource(Transformer.apply_self_attention))

# %% [markdown]
# ### Exercise 3 · Normalise
#
# Return `H` with each row shifted and scaled, so that its numbers have a mean of 0 and a standard
# deviation of 1. (The real model then applies a learnt scale and shift.)


# %%
def normalise_rows(H):
    # BEGIN SOLUTION
    return (H - H.mean(axis=1, keepdims=True)) / H.std(axis=1, keepdims=True)
    # END SOLUTION


# %%
check("normalise_rows", normalise_rows)

# %% [markdown] tags=["hint"]
# You need one mean and one `std` for each token, as a column.

# %% [markdown] tags=["solution"]
# Every layer adds something to each vector. This step stops the numbers from growing on the way.

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("11")

# %% [markdown]
# ## Further reading
#
# - Vaswani and others (2017), [Attention Is All You Need](https://arxiv.org/abs/1706.03762): the
#   transformer.
# - Devlin, Chang, Lee and Toutanova (2019), [BERT](https://aclanthology.org/N19-1423/): the design
#   that MiniLM follows.
# - Wang and others (2020), [MiniLM](https://arxiv.org/abs/2002.10957), and Reimers and Gurevych
#   (2019), [Sentence-BERT](https://aclanthology.org/D19-1410/). Our model is their
#   `all-MiniLM-L6-v2`. It learnt by imitating a larger model, and was then trained further to
#   compare sentences.
# - Clark, Khandelwal, Levy and Manning (2019), [What Does BERT Look
#   At?](https://aclanthology.org/W19-4828/): what the heads do.
