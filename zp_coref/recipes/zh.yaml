# The bundled Chinese model: zp-coref train zh -o runs/zh
encoder:
  name: google-bert/bert-base-chinese
  layers: 10
  fold_traditional: true
  config:
    attention_probs_dropout_prob: 0.0  # any other value rules out the fast attention on a CPU

model:
  language: zh
  script: \p{Han}
  frozen_layers: 5
  low_rank: 24

data:
  train:
    - $ZP_COREF_DATA/zh-coref/train.jsonl
    - $ZP_COREF_DATA/zh-chat/train.jsonl
  validation:
    - $ZP_COREF_DATA/zh-coref/validation.jsonl
  calibration:
    - $ZP_COREF_DATA/zh-coref/validation.jsonl
    - $ZP_COREF_DATA/zh-chat/validation.jsonl
  pack_tokens: 400

augmentation:
  drop_speakers: 0.4
  drop_genre: 0.7
  drop_punctuation: 0.12
  short_segments: 0.15
  drop_pronouns: 0.25
  # Before these words a pronoun is a subject, not a possessor as in 我妈.
  subject_context: "[是也都就还又才在不没很想要会能有曾已于说去来把被只正觉知喜看听记对从将给可]"

head_learning_rate: 8.0e-4
training:
  learning_rate: 5.0e-4
  num_train_epochs: 10
  warmup_steps: 0.04
  weight_decay: 0.05
  adam_beta2: 0.99
  seed: 1
