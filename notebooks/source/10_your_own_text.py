# %% [markdown]
# # 10 · Your own text
#
# **Do Jane Austen and Charles Dickens mean the same thing by the same word?**
#
# This lesson is a whole small project, of the kind that a student of literature or history might
# do. You will
#
# - read a text, join its names and phrases, and train vectors;
# - find out which of your findings are luck;
# - compare two authors, and share a map of the result.
#
# *About 70 minutes, and 40 more for "Going deeper". You need lessons 00, 01, 06 and 09.*

# %%
import tempfile
from pathlib import Path

import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.datasets import webster
from glove_edu.lessons.lesson10 import (
    Projector,
    Upload,
    create_stable_neighbor_explorer,
    plot_aligned_similarities,
    plot_bootstrap_samples,
    plot_neighbor_stability,
    plot_phrase_scores,
    plot_procrustes_alignment,
    plot_split_half_design,
)

# %% [markdown]
# The novels need a download, so we first practise on a text that comes with the course. Webster's
# dictionary quotes about 39,000 sentences from Shakespeare, Milton, the Bible and others. This cell
# only saves them in a temporary file, and you need not read it.

# %%
workspace = tempfile.TemporaryDirectory()  # a folder that is deleted when you stop
practice = Path(workspace.name) / "quotations.txt"
with practice.open("x", encoding="utf-8") as file:  # "x" never replaces a file
    file.write("\n\n".join(webster.load_quotations()))

# %% [markdown]
# ## Step 1: choose and read the text
#
# A little care with the files saves a lot of trouble later.
#
# - **Size.** Look for 500,000 tokens or more, which is about four novels. Our practice text is
#   smaller, and you will see what that costs.
# - **Likeness.** Texts that you will compare should differ in one way only. Compare novels with
#   novels, and not with letters.
# - **Cleaning.** Work on a copy, and save it as plain text (`.txt`), not as Word or PDF. Delete
#   licences, tables of contents, editors' notes and repeated chapters. If the text was scanned,
#   read a page to see how many words were misread.
# - **Spelling.** Capitals and punctuation are removed for you, so *Sea!* becomes *sea*. But an old
#   spelling, such as *shew* for *show*, counts as a different word.
#
# `from_file` reads one file, or a whole folder. <span class="in-notebook">To follow along with a
# text of your own, put its path, such as `"novels/austen"`, in place of `practice` below. Later,
# change our example words to words from your text.</span> We make one choice: a word must occur at
# least 20 times to get a vector. Rarer words have too little evidence.

# %% name="corpus_summary"
corpus = ge.Corpus.from_file(practice, min_count=20, document="paragraph")
print(corpus)
print(*corpus.vocabulary.words[:30])

# %% [markdown]
# Always read these two lines, because a badly read text gives no error. The tokens are counted
# after the rare words have gone. A **document** is a stretch of text that no window may cross. Here
# each paragraph is one, and we also call it a passage. Among the commonest words, look for rubbish
# such as page headers or *http*.
#
# ## Step 2: join names and phrases
#
# *Mr Darcy* and *New York* are each one thing, so each should get one vector. We can find such
# pairs from the text alone: their words stand together far more often than chance would give.

# %% name="phrase_scores"
plot_phrase_scores(corpus, ["at", "the", "right", "hand", "of", "god"])

# %% [markdown]
# A pair's score compares how often the two words stand together with how often chance would put
# them there. It is 0 if the two words meet by chance, and 1 if they are never apart. `with_phrases`
# joins the pairs that score above 0.5.

# %% name="joined_phrases"
corpus = corpus.with_phrases()
print(*[word for word in corpus.vocabulary if "_" in word])

# %% tags=["claim"]
assert {"right_hand", "each_other", "i_am", "sir_w", "beau_fl"} <= {*corpus.vocabulary}

# %% [markdown]
# Some are real phrases, such as *right_hand* and *each_other*. Many are only grammar, such as
# *i_am*, which does no harm. A few, such as *sir_w* (Sir W. Scott), are left over from the names of
# quoted authors. In the novels, this step will make *mr_darcy*.
#
# ## Step 3: train
#
# This is a small text, so we use lesson 09's GloVe with zeros.


# %% name="nearest_neighbors" tags=["nbval-ignore-output"]
def train(corpus, seed=0):
    counts = ge.count_cooccurrences(corpus)
    return ge.GloVe.with_zeros(random_state=seed).fit(counts).vectors_


def nearest(vectors, word):
    return list(dict(vectors.most_similar(word, 8))) if word in vectors else []


vectors = train(corpus)
print("sea:", *nearest(vectors, "sea") or ["(too rare in this text)"])

# %% [markdown]
# A vector only points you to the text. You can always go back, and read the passages.

# %%
if "sea" in corpus.vocabulary:
    for place in corpus.positions("sea")[:3]:
        print(corpus.passage(place))

# %% [markdown]
# ## Step 4: resample
#
# The list for *sea* looks like a finding. But if the editors had chosen other quotations, would we
# have got the same list? We can imitate that with lesson 06's bootstrap. We pick passages from our
# own text at random, with repeats, until the new text is as large as the old one. This is a
# **resample**.

# %% name="bootstrap_samples"
plot_bootstrap_samples("passages")

# %% [markdown]
# **Predict:** which changes the neighbours more, another random seed or a resample of the text?


# %% name="neighbor_overlap" tags=["nbval-ignore-output"]
def overlap(other):
    shared = []
    for word in vectors.words[100:600]:  # 500 fairly common words
        before, after = set(nearest(vectors, word)), set(nearest(other, word))
        shared.append(len(before & after))
    return np.mean(shared)


reseeded, resampled = train(corpus, seed=1), train(corpus.resample(random_state=0))
print(f"After another seed, {overlap(reseeded):.1f} of a word's 8 neighbours are the same.")
print(f"After a resample, only {overlap(resampled):.1f} are.")

# %% tags=["claim"]
by_seed = [overlap(train(corpus, seed)) for seed in (1, 2, 3)]
by_text = [overlap(train(corpus.resample(seed))) for seed in (1, 2, 3)]
assert min(by_seed) > max(by_text) + 1 and max(by_text) < 3

# %% [markdown]
# The text matters much more than the seed, and most neighbours do not survive. **One list of
# neighbours is not yet a finding.**
#
# ## The novels
#
# We took those four steps with Austen's six novels, and with three by Dickens: *Oliver Twist*,
# *David Copperfield* and *Great Expectations*. Each author has about 700,000 tokens. The course
# comes with the resulting vectors, and "Going deeper" has the ten lines that made them.

# %%
runs = ge.datasets.load_novel_vectors()

# %% [markdown]
# Each author has one set of vectors from the `"whole"` text, five from `"resamples"`, and six from
# `"halves"` of the text, which step 5 will need.
#
# We take a word's neighbours in the whole of Austen, and count how many resamples find each of them
# again. A bar is blue if most of them do.

# %% name="neighbor_stability"
austen, dickens = runs["Austen"], runs["Dickens"]

found = {}
for word in "fortune", "mr_darcy":
    again = [other for run in austen["resamples"] for other in nearest(run, word)]
    found[word] = {other: again.count(other) for other in nearest(austen["whole"][0], word)}
plot_neighbor_stability(found, resample_count=5)

# %% tags=["claim"]
assert all(found["fortune"][word] >= 3 for word in ["independent", "income"])
assert np.median([*found["mr_darcy"].values()]) <= 1

# %% [markdown]
# Now we have a finding. In Austen, *fortune* belongs with *independent* and *income*, in most
# resamples. It is money that one can live on. The neighbours of *mr_darcy* are mostly people from
# his novel, but *which* of them come first is mostly luck. Even three resamples in five can agree
# by luck, so always read some passages too.
#
# ### Exercise 1 · Keep what survives
#
# `lists` holds one list of neighbours from each run. Return the set of words that are in **more
# than half** of the lists.


# %%
def surviving_words(lists):
    # BEGIN SOLUTION
    every = [word for neighbours in lists for word in neighbours]
    return {word for word in every if every.count(word) > len(lists) / 2}
    # END SOLUTION


# %%
check("surviving_words", surviving_words)

# %% [markdown] tags=["hint"]
# A word can survive even if it is missing from the first list.

# %% [markdown] tags=["solution"]
# Try it on `[nearest(run, "marriage") for run in austen["resamples"]]`.

# %% [markdown]
# ## Step 5: compare two authors
#
# We cannot compare Austen's vector for a word with Dickens's yet. Each training run starts at
# random, so each map ends at its own angle. We must first **align** them: rotate one set of
# vectors, until the words lie as close as they can to their partners in the other set. A rotation
# changes no cosine inside a set.

# %% name="procrustes_alignment"
plot_procrustes_alignment()

# %% [markdown]
# `aligned_to` finds the best rotation. After that, we can take the cosine between a word's vector
# in one set and its vector in the other. We call this the word's **agreement**. We use only words
# that are among the 1,300 commonest in both authors, since rarer ones are mostly luck.

# %%
halves = austen["halves"] + dickens["halves"]
common = [word for word in halves[0] if all(word in half.words[:1300] for half in halves)]


def agreement(first, second):
    second = second.aligned_to(first.subset(common))
    return [first.similarity(word, second[word]) for word in common]


# %% [markdown]
# A low agreement may be luck again. So we need a **control**: the same measurement, where there is
# no difference of author. We cut each author's passages into two random halves, and train on each
# half.

# %% name="split_half_design"
plot_split_half_design()

# %% [markdown]
# We do this three times, with different cuts. Then we look for the words with the largest gap
# between the control and the real test.

# %% name="aligned_similarities"
one_author, two_authors = [], []
for n in 0, 2, 4:  # halves n and n + 1 make one whole text
    a1, a2 = austen["halves"][n : n + 2]
    d1, d2 = dickens["halves"][n : n + 2]
    one_author += [agreement(a1, a2), agreement(d1, d2)]
    two_authors += [agreement(a1, d1), agreement(a2, d2)]
one_author, two_authors = np.array(one_author), np.array(two_authors)  # a column for each word

gaps = one_author.mean(axis=0) - two_authors.mean(axis=0)
order = np.argsort(-gaps)
chosen = [*order[:5], order[len(order) // 2]]  # the five largest gaps, and the middle one
plot_aligned_similarities(
    [common[n] for n in chosen], one_author[:, chosen], two_authors[:, chosen]
)

# %% tags=["claim"]
apart = one_author.min(axis=0) > two_authors.max(axis=0)
assert common[chosen[0]] == "returned" and "warm" in [common[n] for n in chosen]
assert apart[chosen[:5]].all() and not apart[chosen[5]] and apart.mean() < 0.1
assert 0.88 < np.mean(gaps > 0) < 0.95
assert 650 < len(common) < 750
for run in runs["Austen"]["resamples"]:  # the map's pattern survives
    assert run.similarity("mr_darcy", "wickham") > run.similarity("mr_darcy", "harriet")

# %% [markdown]
# Each mark is one comparison. The bottom word is a typical one, and its pink and grey marks
# overlap. For the other five words, every pink mark is lower than every grey one. But we picked
# these five from about 700 words, so some may still be luck. Let us see whether their neighbours
# make sense.

# %% name="stable_neighbors" tags=["nbval-ignore-output"] examples=["warm", "above", "gentlemen", "act", "fortune"]
create_stable_neighbor_explorer({name: runs[name]["resamples"] for name in runs}, "returned")

# %% [markdown]
# In Austen, people return to a room. In Dickens, *returned* stands near *replied* and *said*. So we
# go back to the novels, and read:
#
# - Austen: "Unintentionally she **returned** to that part of the room."
# - Dickens: "'Well, ma'am,' **returned** Mr. Chillip."
#
# Dickens uses it to mean "answered". It comes straight after spoken words in about half of his 613
# uses, and in only 16 of Austen's 221. That is a real difference of style, and nobody told the
# program to look for it.
#
# **Try it** with *warm*, which stands near *admiration* and *hearted* in Austen, and near heat and
# food in Dickens. Then try *act*, for which no neighbour survives. That one we would not report. A
# difference between authors needs all three: an agreement lower than the control's, neighbours that
# survive, and passages that agree.
#
# We have compared only these nine novels. Their stories differ as well as their authors, and our
# control cannot separate those two causes.
#
# **Quick question.** How could you test whether this use of *returned* belongs to Dickens himself,
# and not to one of his stories?

# %% [markdown] tags=["reveal"]
# Leave out one whole novel at a time, or try novels that we did not use. A habit of the author
# should appear each time.

# %% [markdown]
# ## Step 6: share the map
#
# Here is a map of some of Austen's characters. The groups only set the colours, and yet the
# characters gather by novel. This broad pattern is much safer than any one list of neighbours.
# `save` writes the map as one web page. Anyone can open that file and search it, with no Python and
# no network. It holds only the words that you see.

# %% name="character_map" tags=["nbval-ignore-output"]
groups = {
    "Pride and Prejudice": ["elizabeth", "mr_darcy", "bingley", "wickham", "lydia", "mr_collins"],
    "Emma": ["emma", "mr_knightley", "harriet", "mr_elton", "mrs_weston", "frank_churchill"],
    "Persuasion": ["anne", "captain_wentworth", "louisa", "lady_russell", "sir_walter"],
    "money": ["fortune", "income", "estate", "property", "pounds", "rich"],
}
word_map = Projector(austen["whole"][0], words=0, groups=groups, method="tsne")
word_map.save(Path(workspace.name) / "austen.html")  # to keep it, write just "austen.html"
word_map

# %% [markdown]
# A map can give away who is named in a text, and what is said about them. If the text is private,
# then treat the map as private too. <span class="in-notebook">For a map of the 1,000 commonest
# words of your own text, use `Projector(vectors)`.</span>
#
# ## What you learnt
#
# - Read the corpus's summary, and join its phrases, before you train.
# - Most neighbours from a small text are luck. Report only what survives resampling.
# - Align two sets of vectors before you compare them, and compare the result with a control.
#
# Next: [11 · From word vectors to language models](11_language_models.ipynb).
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### The whole recipe
#
# `study` makes all twelve sets of vectors from one folder of texts. <span class="in-notebook">To
# download the novels and run it yourself, set `DOWNLOAD = True`. Then run the cells again from the
# one that makes `found`.</span>


# %%
def study(folder):
    corpus = ge.Corpus.from_file(folder, min_count=20).with_phrases()
    resamples = [train(corpus.resample(seed)) for seed in range(5)]

    passages, halves = list(corpus.documents()), []
    for seed in range(3):
        np.random.default_rng(seed).shuffle(passages)
        for half in passages[0::2], passages[1::2]:
            halves.append(train(ge.Corpus.from_texts(half, min_count=10)))
    return {"whole": [train(corpus)], "resamples": resamples, "halves": halves}


DOWNLOAD = False

if DOWNLOAD:
    folders = ge.datasets.locate_novels(download=True)
    runs = {name: study(folder) for name, folder in folders.items()}

# %% [markdown]
# Half of a text has half of the sightings, so there we ask for a count of 10 in place of 20.
#
# ### Open task · A project of your own
#
# Choose two sets of texts that you know well, each with 500,000 tokens or more. They could be two
# authors, two newspapers or two centuries. Write down three words that you expect to differ, and
# three that you do not. Then run `study` on each folder. What should your report contain?

# %% [markdown] tags=["reveal"]
# 1. **Data.** Where the texts came from, and the two summaries.
# 2. **Prediction.** Your six words, written down before you trained.
# 3. **Result.** All six words, with the control, and not only the ones that worked.
# 4. **Passages.** A few real sentences for each finding.
# 5. **Limits.** What else differs between the two sets, such as their subjects.

# %% [markdown] tags=["notebook"]
# For a quick first look, you can upload files here and press **Train**. They go only to the
# computer that runs this notebook. Afterwards, `upload.corpus` and `upload.vectors` are yours to
# use.

# %% tags=["notebook"]
upload = Upload()
upload

# %% [markdown]
# ### Bug hunt · Which words moved?
#
# A word's *drift* is 1 minus the cosine of its two vectors. This function gets two sets that are
# already aligned. It should return a dictionary with the drift of every word that they share. But
# it says that nearly every word has changed completely. Repair it.


# %%
def word_drift(before, after):
    # BEGIN SOLUTION
    return {word: 1 - before.similarity(word, after[word]) for word in before if word in after}
    # STARTER
    # rows = zip(before.words, before.unit, after.unit)
    # return {word: 1 - old @ new for word, old, new in rows}
    # END SOLUTION


# %%
check("word_drift", word_drift)

# %% [markdown] tags=["hint"]
# Is row 7 the same word on both sides? `after[word]` finds a vector by its name. It does not have
# length 1.

# %% [markdown] tags=["solution"]
# Each text sorts its words by their counts, so the same row holds different words in different
# texts.

# %% [markdown]
# ### Exercise 2 · How much text is left?
#
# `seen` is an array that says how often each different word occurs. Return the share of the
# *tokens* that survive a given `min_count`.


# %%
def share_of_tokens_kept(seen, min_count):
    # BEGIN SOLUTION
    return seen[seen >= min_count].sum() / seen.sum()
    # END SOLUTION


# %%
check("share_of_tokens_kept", share_of_tokens_kept)

# %% [markdown] tags=["hint"]
# With counts of 8, 1 and 1, and a `min_count` of 5, one word in three stays. How many of the ten
# tokens stay?

# %% [markdown] tags=["solution"]
# Dropping most of the words still leaves most of the text.

# %% [markdown]
# ### Other languages
#
# The methods do not care about the language, but the step that finds the words must. Chinese has no
# spaces, so it needs a **segmenter**. `from_file` uses one by itself, unless spaces already separate
# the words. For any other language, you can pass a function of your own as `tokenizer=`.
#
# ### Exercise 3 · A segmenter of your own
#
# At the start of `text`, take the *longest* word that is in the set `dictionary`. If there is none,
# take one character. Repeat with the rest, and return the list of words. For example, `"theship"`
# with `{"the", "ship"}` gives `["the", "ship"]`.


# %%
def longest_match(text, dictionary):
    # BEGIN SOLUTION
    words = []
    while text:
        length = max((n for n in range(1, len(text) + 1) if text[:n] in dictionary), default=1)
        words.append(text[:length])
        text = text[length:]
    return words
    # END SOLUTION


# %%
check("longest_match", longest_match)

# %% [markdown] tags=["hint"]
# Try `text[:n]` for every `n`, from the longest down to 1. When you take a word, cut it off the
# front.

# %% [markdown] tags=["solution"]
# Greed can go wrong. Add `"these"` to the dictionary, and `"thesea"` comes out as `these a`. Real
# segmenters use word frequencies to choose the likeliest way of cutting the whole sentence.

# %% [markdown]
# ### More tools
#
# | to | use |
# |:--|:--|
# | read the passages behind a count | `ge.count_cooccurrences(corpus).passages("sea", "waves")` |
# | read a column of a spreadsheet | `ge.Corpus.from_file("reviews.csv", column="text")` |
# | start from pretrained vectors, if your text is very small | `ge.GloVe.with_zeros(100).fit(counts, init=ge.datasets.load_vectors())` |
# | keep your vectors, or use them in gensim | `vectors.save("mine.txt")` |
# | train from a terminal | `glove-edu train mytext.txt -o mine.txt` |

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("10")

# %% [markdown]
# ## Further reading
#
# - Antoniak and Mimno (2018), [Evaluating the Stability of Embedding-based Word
#   Similarities](https://aclanthology.org/Q18-1008/): why to resample.
# - Hamilton, Leskovec and Jurafsky (2016), [Diachronic Word Embeddings Reveal Statistical Laws of
#   Semantic Change](https://aclanthology.org/P16-1141/): aligning vectors from different centuries.
# - Bouma (2009), *Normalized (Pointwise) Mutual Information in Collocation Extraction*: the score
#   for phrases.
# - The novels are from Project Gutenberg, as prepared by Michaela Mahlberg and colleagues for the
#   CLiC project.
