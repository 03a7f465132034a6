# The recipe of new_language.py, which fills in the data. Only `language` is Spanish.
encoder:
  name: google-bert/bert-base-multilingual-cased
  revision: 3f076fdb1ab68d5b2880cb87a0886f315b8146f8
  layers: 8
  config:
    attention_probs_dropout_prob: 0.0

model:
  language: es
  frozen_layers: 4
  low_rank: 16
  max_span_width: 40  # CorefUD's mentions hold their relative clauses
  top_unit_ratio: 0.3

head_learning_rate: 1.0e-3
training:
  learning_rate: 8.0e-4
  num_train_epochs: 12
  warmup_steps: 0.05
  weight_decay: 0.05
  seed: 1
