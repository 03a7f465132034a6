# Japanese in the Kyoto corpora's convention: zp-coref train ja-kyoto -o runs/ja-kyoto
encoder:
  name: google-bert/bert-base-multilingual-cased
  revision: 3f076fdb1ab68d5b2880cb87a0886f315b8146f8
  layers: 10
  config:
    attention_probs_dropout_prob: 0.0  # any other value rules out the fast attention on a CPU

model:
  language: ja
  script: '[\p{Han}\p{Hiragana}\p{Katakana}]'
  # A vocabulary piece such as として or これは hides a gap, or a mention's end.
  piece_breaks: '(?=[\p{Han}\p{Hiragana}\p{P}])|(?<=[\p{Han}\p{Hiragana}\p{P}])'
  forms: []  # the corpus has too few zeros for "I" and "you" to learn from
  frozen_layers: 6
  low_rank: 24
  slots_per_gap: 2
  max_span_width: 12
  top_unit_ratio: 0.3

data:
  train: wac:train:$ZP_COREF_DATA/ja-wac
  validation: wac:validation:$ZP_COREF_DATA/ja-wac
  pack_tokens: 600

augmentation:
  drop_speakers: 0
  drop_genre: 0

head_learning_rate: 1.0e-3
training:
  learning_rate: 7.0e-4
  num_train_epochs: 7
  warmup_steps: 0.05
  weight_decay: 0.05
  adam_beta2: 0.98
  bf16: true
  seed: 1

card:
  title: zp-coref ja-kyoto
  summary: >-
    Finds the arguments that Japanese text leaves out, links them and overt mentions into chains, and
    writes them back with a particle. It is the joint model of Chen et al. (2021) over the lowest 10
    layers of google-bert/bert-base-multilingual-cased (Apache-2.0). It learned from encyclopedia text.
  license: cc-by-sa-4.0
  data:
    - "The Wikipedia Annotated Corpus (ku-nlp/WikipediaAnnotatedCorpus, CC BY-SA 4.0): the openings of
      3,679 Japanese Wikipedia articles, labelled by Kyoto University's annotators."
  limits:
    - It learned from encyclopedia text alone, a few sentences at a time. Conversation, fiction and
      long documents are unmeasured. It predicts no person, so it never restores "I" or "you".
    - The corpus marks no place for a zero. Ours is before the predicate's phrase, which is not always
      where a writer would put the word.
    - A mention is a base phrase, often only the last noun of a compound.
    - A zero whose referent is outside the text is found, but nothing is written in for it.
    - One gap holds two zeros at most, and a mention has at most 12 tokens.
