# Korean and Japanese together, which ko-doc and ja go on from: zp-coref train ko-ja -o runs/ko-ja
encoder:
  name: FacebookAI/xlm-roberta-base
  revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  layers: 9
  standardise: true
  config:
    attention_probs_dropout_prob: 0.0  # any other value rules out the fast attention on a CPU
    hidden_dropout_prob: 0.0

model:
  script: '[\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}]'
  kept_pieces: '[\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}\p{Common}]+|[A-Za-z]{2,3}|[A-Z]+'
  # A vocabulary piece such as 그는 or さんが hides a mention's end.
  piece_breaks: >-
    (?x) (?<=\p{Hangul})(?=(?:[은는이가을를의도만와과야아]|(?<!으)로|(?<!이)랑|으로|이랑|에게?서?|한테서?|께서?|하고|처럼|보다|까지|부터|입니다|이다|이야|[이였]었?다)[은는도만의]?\b)
    | (?<=[\p{Han}\p{Katakana}ー]|さん|ちゃん|くん|たち|[こそあ][れこ]|あなた|あんた|[わあ]たし|いつ|ちら|彼ら|[こそ]れら|ども)(?=[はがのにをでともへ]|から|って|だ)
    | (?<=\p{L})(?=\p{P}) | (?<=\p{P})(?=[\p{L}「『“])
  # Inside a Korean word, and before what only a word's end can be.
  no_gaps: >-
    (?x) (?<=[\p{L}\p{N}\p{M}\p{Pe}”’%])(?=\p{Hangul}) | (?<=\p{Hangul})(?=\S)
    | (?=(?:[은는을를의]|에게|한테|에서|으?로|이?라고)\b)
    | (?=[をんっゃゅょー、。，,.!?！？」』）)\n]|\Z)
  spell_forms: true
  gap_encoder: endings
  frozen_layers: 5
  low_rank: 24
  slots_per_gap: 2
  max_span_width: 12
  top_unit_ratio: 0.2
  detection_weight: 1.0
  pronoun_weight: 1.0
  mention_pronouns: true

data:
  train: [ko-coref:train, ko-written:train, ja-coref:train, ja-written:train]
  validation: [ko-coref:validation, ja-coref:validation]
  pack_tokens: 420
  cache_dir: runs/ko-ja-cache  # the later runs use it too

augmentation:
  drop_speakers: 0.5
  drop_genre: 1.0
  drop_punctuation: 0.05
  join_documents: 0.08

head_learning_rate: 4.0e-4
training:
  learning_rate: 4.0e-4
  num_train_epochs: 4
  warmup_steps: 60
  lr_scheduler_type: cosine_with_min_lr
  lr_scheduler_kwargs: {min_lr_rate: 0.35}
  weight_decay: 0.05
  adam_beta2: 0.99
  bf16: true  # on a CPU without bf16 instructions, turn it off
  seed: 1
