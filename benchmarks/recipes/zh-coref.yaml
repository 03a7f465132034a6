# What every row of the joint paper's tables shares on zh-coref. The last epoch is the one scored.
encoder:
  name: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  layers: 8
  config:
    attention_probs_dropout_prob: 0.0
    hidden_dropout_prob: 0.0

model:
  language: zh
  forms: []
  frozen_layers: 8
  head_size: 128
  gap_ffn_size: 256
  scorer_size: 128
  unit_size: 128
  feature_size: 8
  pronoun_weight: 0
  max_antecedents: 20

data:
  train: $ZP_COREF_DATA/zh-coref/train.jsonl
  validation: $ZP_COREF_DATA/zh-coref/validation.jsonl

augmentation:
  drop_speakers: 0
  drop_genre: 0

head_learning_rate: 2.0e-3
training:
  num_train_epochs: 6
  warmup_steps: 0.05
  weight_decay: 0.05
  adam_beta2: 0.98
  load_best_model_at_end: false
  per_device_eval_batch_size: 64
