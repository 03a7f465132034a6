# A small Chinese model, from the invented text that comes with the package:
#   zp-coref train zh-written -o runs/zh-written
encoder:
  name: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  layers: 6
  fold_traditional: true
  config:
    attention_probs_dropout_prob: 0.0  # any other value rules out the fast attention on a CPU
    hidden_dropout_prob: 0.0

model:
  language: zh
  script: \p{Han}
  frozen_layers: 4
  low_rank: 16

data:
  train: ["zh-written:train", "zh-chat:train"]
  validation: zh-written:validation
  pack_tokens: 400

augmentation:
  drop_genre: 1.0

head_learning_rate: 1.0e-3
training:
  learning_rate: 8.0e-4
  num_train_epochs: 2
  warmup_steps: 0.05
  seed: 1

card:
  title: A small Chinese zp-coref model
  license: cc-by-sa-4.0
  data:
    - "zh-written and zh-chat, which are model-written and model-labelled."
  limits:
    - It learned from invented text alone, and its scores are on such text.
