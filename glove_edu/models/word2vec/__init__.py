"""word2vec (Mikolov et al. 2013; lesson 07), built on neural/. The modules, in reading order:

model.py               the `Word2Vec` estimator
training.py            the embedding tables, each epoch's tasks and the learning rate schedule
subsampling.py         subsampling of frequent words
windows.py             dynamic context windows and chunks of the corpus
minibatches.py         skip-gram and CBOW minibatches
negative_sampling.py   the negative sampler
tuning.py              the batch size and AdaGrad's initial accumulators
"""
