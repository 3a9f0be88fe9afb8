"""Lesson 11, language models: the figures, widgets and internals that its notebook imports."""

from glove_edu.lessons.lesson11.figures import (
    plot_attention_weights,
    plot_sense_separation,
    plot_transformer_architecture,
)
from glove_edu.lessons.lesson11.senses import compute_contextual_cosines, compute_sense_separation
from glove_edu.lessons.lesson11.widgets import (
    create_attention_head_explorer,
    create_attention_stepper,
    create_word_sense_stepper,
)
from glove_edu.transformer import Transformer

__all__ = [
    "Transformer",
    "compute_contextual_cosines",
    "compute_sense_separation",
    "create_attention_head_explorer",
    "create_attention_stepper",
    "create_word_sense_stepper",
    "plot_attention_weights",
    "plot_sense_separation",
    "plot_transformer_architecture",
]
