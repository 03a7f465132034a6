# The bundled model for Korean documents:
#   zp-coref train ko-ja -o runs/ko-ja
#   zp-coref train ko-doc -o runs/ko-doc
start_from: runs/ko-ja

model:
  language: ko
  script: \p{Hangul}
  low_rank: 24

data:
  train: [ko-coref:train, ko-written:train, $ZP_COREF_DATA/ko-pronouns/train.jsonl]
  sample: {$ZP_COREF_DATA/ko-pronouns/train.jsonl: 20000}
  zeros_only: [$ZP_COREF_DATA/ko-pronouns/train.jsonl, $ZP_COREF_DATA/ko-pronouns/validation.jsonl]
  validation: [ko-coref:validation, ko-written:validation, $ZP_COREF_DATA/ko-pronouns/validation.jsonl]
  pack_tokens: 420
  cache_dir: runs/ko-ja-cache

augmentation:
  drop_speakers: 0.5
  drop_genre: 1.0
  drop_punctuation: 0.05
  join_documents: 0.05

head_learning_rate: 3.0e-4
training:
  learning_rate: 3.0e-4
  num_train_epochs: 1
  eval_strategy: "no"
  warmup_steps: 20
  weight_decay: 0.05
  adam_beta2: 0.99
  bf16: true  # on a CPU without bf16 instructions, turn it off
  seed: 2

prediction:
  decoding: to_entity
  agreement_weight: 1.0
  link_threshold: 0.6
  zero_threshold: 0.3

target_precision: 0.8

card:
  title: zp-coref ko-doc
  summary: >-
    Finds the subjects, objects and owners that Korean text leaves out, links them and overt mentions
    into chains, and writes them back, "I" and "you" included. It is the joint model of Chen et al. (2021)
    over the lowest 9 layers of FacebookAI/xlm-roberta-base (MIT). It learned Korean and Japanese together,
    and then Korean alone.
  license: cc-by-sa-4.0
  data:
    - "ko-coref: 787 model-labelled documents. Their text is from Korean Wikipedia (CC BY-SA), KoCoNovel and
      NTREX (CC BY-SA 4.0), minseye/korean-english-context-aware-translation-dataset (CC BY 4.0) and the
      CC BY stories of global-asp/sbc-source."
    - "ja-coref: 281 model-labelled documents. Their text is from RealPersonaChat, JSQuAD, the Wikipedia
      Annotated Corpus and NTREX (all CC BY-SA 4.0), and the CC BY stories of global-asp/sbc-source."
    - "ko-written and ja-written: subtitles, fiction, chats, posts and news, model-written and
      model-labelled."
    - "20,000 sentences of ko-pronouns, model-labelled, or labelled by rule where nothing is dropped. They are
      from Tatoeba's contributors (CC BY 2.0 FR), that
      translation dataset, jungyeul/korean-parallel-corpora (CC BY-SA 3.0), StyleKQC and 3i4K (CC BY-SA 4.0),
      and songys/Chatbot_data (MIT)."
  limits:
    - Its training and test labels are model-made, so the scores show agreement with those labels.
    - By default it leaves most zeros unrestored. Among several people it often picks the wrong one.
    - It learned from documents of under 500 characters. An entity that returns much later joins its
      chain only when it is called by the same words.
    - One gap holds two zeros at most, and a mention has at most 12 tokens.
