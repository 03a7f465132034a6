# The joint paper's run: ONTONOTES=/path/to/ontonotes-release-5.0 zp-coref train ontonotes
# It needs a GPU. It has never been run on the real corpus.
encoder:
  name: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
preset: paper
model:
  language: zh

data:
  train: ontonotes:train:$ONTONOTES
  validation: ontonotes:validation:$ONTONOTES
  options:
    all_empty_categories: true  # as the authors did
  max_segments: 11

augmentation:
  drop_speakers: 0
  drop_genre: 0

head_learning_rate: 2.0e-4
training:
  learning_rate: 1.0e-5
  num_train_epochs: 40
