# The bundled fast Chinese model, a student of zh: zp-coref train zh-fast -o runs/zh-fast
encoder:
  name: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  layers: 3
  fold_traditional: true
  config:
    attention_probs_dropout_prob: 0.0  # any other value rules out the fast attention on a CPU
    hidden_dropout_prob: 0.0  # one pass cannot overfit

model:
  language: zh
  script: \p{Han}
  low_rank: 72
  head_size: 128
  gap_ffn_size: 256
  scorer_size: 128
  unit_size: 128
  feature_size: 8
  max_span_width: 16
  top_unit_ratio: 0.2
  min_units: 12
  max_antecedents: 20
  dropout: 0.0

distillation:
  teacher: zh
  text: $ZP_COREF_DATA/zh-raw/texts.jsonl.gz
  backend: onnx
  imitation_weight: 0  # labels alone: on a CPU, the teacher would cost more than the student

data:
  train:  # twice, since the teacher's text is ten times as long
    - $ZP_COREF_DATA/zh-coref/train.jsonl
    - $ZP_COREF_DATA/zh-coref/train.jsonl
    - $ZP_COREF_DATA/zh-chat/train.jsonl
    - $ZP_COREF_DATA/zh-chat/train.jsonl
  validation:
    - $ZP_COREF_DATA/zh-coref/validation.jsonl
  calibration:
    - $ZP_COREF_DATA/zh-coref/validation.jsonl
    - $ZP_COREF_DATA/zh-chat/validation.jsonl
  pack_tokens: 1000

augmentation:
  drop_speakers: 0.4
  drop_genre: 0.9
  drop_punctuation: 0.12
  short_segments: 0.1
  drop_pronouns: 0.25
  subject_context: "[是也都就还又才在不没很想要会能有曾已于说去来把被只正觉知喜看听记对从将给可]"

head_learning_rate: 1.2e-3
training:
  learning_rate: 6.0e-4
  num_train_epochs: 1
  eval_strategy: steps
  eval_steps: 600
  save_steps: 600
  warmup_steps: 0.04
  weight_decay: 0.05
  adam_beta2: 0.98
  seed: 1

prediction:
  max_antecedents: 40  # a shallow encoder shortlists badly; more gain nothing on validation

card:
  title: zp-coref zh-fast
  summary: >-
    A faster and less accurate student of zp-coref zh. It finds the pronouns that Chinese text leaves
    out, links them and overt mentions into chains, and writes them back. It is the joint model of Chen
    et al. (2021) over the lowest 3 layers of google-bert/bert-base-chinese (Apache-2.0).
  license: cc-by-sa-4.0
  data:
    - "zh-raw: 2 million characters, model-labelled by zh. They are from CMRC 2018 (CC BY-SA 4.0), DRCD
      (CC BY-SA 3.0), KdConv and CrossWOZ (Apache-2.0), and Lu Xun (public domain)."
    - "zh-coref: 573 model-labelled documents, from those sources and from NTREX (CC BY-SA 4.0), GCDT's
      Wikinews texts (Apache-2.0 and CC BY) and the CC BY stories of global-asp/sbc-source."
    - "zh-chat: 1,350 short chats, model-written and model-labelled."
  limits:
    - Its training and test labels are model-made, so the scores show agreement with those labels.
      They cannot be compared with scores on OntoNotes.
    - Its teacher was the first release's zh, and its scores were fitted by that release, so a rerun of
      the recipe gives another model. It is poor on subtitles, chat, meetings and official prose, and
      fuses look-alike people. Every limit on the card of zh holds here too.
    - One gap holds one zero, and a mention has at most 16 tokens.
