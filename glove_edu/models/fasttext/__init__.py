"""fastText (lesson 08). The gradients and the epoch loop are in neural/.

subwords.py              the `FastText` estimator, which extends `Word2Vec`
subword_vectors.py       word vectors for out-of-vocabulary words
classifier.py            the `FastTextClassifier` estimator
classifier_training.py   its gradients, feature dropout and training
features.py              the sparse bag-of-n-grams matrix of texts
hashing.py               character n-grams, and the hashing trick
"""
