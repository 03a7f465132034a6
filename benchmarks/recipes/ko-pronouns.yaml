# What every row of the Korean paper's Table 4 shares. The model's defaults are the paper's, and
# the epoch with the best validation score is the one scored.
family: korean
data:
  train: $ZP_COREF_DATA/ko-pronouns/train.jsonl
  validation: $ZP_COREF_DATA/ko-pronouns/validation.jsonl

head_learning_rate: 2.0e-3
training:
  learning_rate: 2.0e-3
  per_device_train_batch_size: 256
  num_train_epochs: 8
  train_sampling_strategy: group_by_length
  warmup_steps: 0.03
