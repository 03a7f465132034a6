# The bundled Korean model:
#   zp-coref embeddings train $ZP_COREF_DATA/ko-raw --size 100 --epochs 2 -o runs/ko.vec
#   zp-coref train ko -o runs/ko
family: korean
vocabulary:
  vectors: runs/ko.vec
  max_size: 30000
  min_count: 2
  keep_tags: true

model:
  encoder: stacked_gru
  hidden_sizes: [192, 128]
  bidirectional: true
  pooling: max
  hidden_dropout: 0.3
  position_size: 128
  position_weight: 0.5
  drop_threshold: 0.4

data:
  train: $ZP_COREF_DATA/ko-pronouns/train.jsonl
  validation: $ZP_COREF_DATA/ko-pronouns/validation.jsonl

augmentation:
  drop_punctuation: 0.2
  drop_pronouns: 0.25
  hide_words: 0.08

head_learning_rate: 3.0e-3
training:
  learning_rate: 1.5e-3
  num_train_epochs: 10
  warmup_steps: 0.03
  weight_decay: 0.05
  train_sampling_strategy: group_by_length
  seed: 1
