# What every row of the joint paper's tables shares on zh-coref. The last epoch is the one scored.
encoder:
  name: google-bert/bert-base-multilingual-cased
  revision: 3f076fdb1ab68d5b2880cb87a0886f315b8146f8
  layers: 8
  config:
    attention_probs_dropout_prob: 0.0

model:
  language: zh
  frozen_layers: 4
  low_rank: 16

data:
  train: $ZP_COREF_DATA/zh-coref/train.jsonl
  validation: $ZP_COREF_DATA/zh-coref/validation.jsonl
  pack_tokens: 4000

augmentation:
  drop_speakers: 0
  drop_genre: 0

head_learning_rate: 2.0e-3
training:
  learning_rate: 1.5e-3
  num_train_epochs: 8
  warmup_steps: 0.05
  weight_decay: 0.05
  adam_beta2: 0.98
  load_best_model_at_end: false
  per_device_eval_batch_size: 64
