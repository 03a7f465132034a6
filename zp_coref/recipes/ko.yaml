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

card:
  title: zp-coref ko
  summary: >-
    Finds the pronouns that a Korean sentence leaves out, and writes them back. It is the stacked GRU
    of Jung and Lee (2018) over Kiwi morphemes, with a head for each pronoun's place, role and particle.
  license: cc-by-sa-4.0
  data:
    - "ko-pronouns: 25,050 sentences, model-labelled, or labelled by rule where nothing is dropped.
      They are from Tatoeba's contributors (CC BY 2.0 FR), minseye/korean-english-context-aware-translation-dataset
      (CC BY 4.0), jungyeul/korean-parallel-corpora (CC BY-SA 3.0), StyleKQC and
      3i4K (CC BY-SA 4.0), and songys/Chatbot_data (MIT)."
    - "ko-raw, for the morpheme vectors: film reviews from NSMC (CC0), and conversational lines from
      3i4K and Chatbot_data."
  limits:
    - Its training and test labels are model-made, so the scores show agreement with those labels.
      They cannot be compared with the paper's.
    - It reads one sentence at a time, and finds no antecedents.
    - It rarely finds third persons or a plural "you", which one sentence seldom shows.
    - It restores each person once in a sentence, always at the start of a word, and never "it" or a possessor.
