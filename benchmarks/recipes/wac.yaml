# What every row of the joint paper's tables shares on WAC. The last epoch is the one scored.
encoder:
  name: google-bert/bert-base-multilingual-cased
  revision: 3f076fdb1ab68d5b2880cb87a0886f315b8146f8
  layers: 8
  config:
    attention_probs_dropout_prob: 0.0
    hidden_dropout_prob: 0.0

model:
  language: ja
  piece_breaks: '(?=[\p{Han}\p{Hiragana}\p{P}])|(?<=[\p{Han}\p{Hiragana}\p{P}])'
  forms: []
  frozen_layers: 8
  head_size: 128
  gap_ffn_size: 256
  scorer_size: 128
  unit_size: 128
  feature_size: 8
  pronoun_weight: 0
  max_antecedents: 20
  slots_per_gap: 2
  max_span_width: 12
  top_unit_ratio: 0.3

data:
  train: wac:train:$ZP_COREF_DATA/ja-wac
  validation: wac:validation:$ZP_COREF_DATA/ja-wac
  pack_tokens: 1000

augmentation:
  drop_speakers: 0
  drop_genre: 0

head_learning_rate: 2.0e-3
training:
  num_train_epochs: 5
  warmup_steps: 0.05
  weight_decay: 0.05
  adam_beta2: 0.98
  load_best_model_at_end: false
  per_device_eval_batch_size: 64
