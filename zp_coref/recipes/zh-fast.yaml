# The bundled fast Chinese model, a student of zh: zp-coref train zh-fast -o runs/zh-fast
distillation:
  teacher: zh
  shape: {layers: 6, hidden_size: 256, ffn_size: 1024}
  text:
    - $ZP_COREF_DATA/zh-raw/texts.jsonl.gz
    - $ZP_COREF_DATA/zh-raw/wide.jsonl.gz
  backend: onnx
  store: runs/zh-teacher  # about 5 GB
  hold_out: 0.0
  imitation_weight: 1.0

model:
  dropout: 0.0

data:
  train: [  # three times, since the teacher's text is five times as long
    zh-coref:train, zh-wide:train, zh-written:train, zh-chat:train, zh-scenes:train,
    zh-coref:train, zh-wide:train, zh-written:train, zh-chat:train, zh-scenes:train,
    zh-coref:train, zh-wide:train, zh-written:train, zh-chat:train, zh-scenes:train,
  ]
  validation: [zh-coref:validation, zh-wide:validation, zh-written:validation, zh-chat:validation]
  pack_tokens: 1000

augmentation:  # little, since a document whose words change is not imitated
  drop_speakers: 0.5
  drop_genre: 1.0
  drop_punctuation: 0.03
  join_documents: 0.03
  wrap_lines: 0.015

head_learning_rate: 3.0e-4
training:
  learning_rate: 7.0e-4
  num_train_epochs: 1
  eval_strategy: "no"
  save_strategy: steps
  save_steps: 1000
  warmup_steps: 60
  weight_decay: 0.05
  adam_beta2: 0.98
  bf16: true  # on a CPU without bf16 instructions, turn it off
  seed: 1

card:
  title: zp-coref zh-fast
  summary: >-
    A faster and less accurate student of zp-coref zh, which needs no download. It finds the pronouns that
    Chinese text leaves out, links them and overt mentions into chains, and writes them back. It is the
    joint model of Chen et al. (2021) over 6 narrow layers, cut from those of zh, and so from
    google-bert/bert-base-chinese (Apache-2.0).
  license: cc-by-sa-4.0
  data:
    - "zh-coref and zh-wide: 1,385 model-labelled documents. Their text is from CMRC 2018, NTREX and UD
      Chinese-HK (CC BY-SA 4.0), DRCD (CC BY-SA 3.0), GCDT's Wikinews texts (Apache-2.0 and CC BY), KdConv
      and CrossWOZ (Apache-2.0), the CC BY stories of global-asp/sbc-source, Lu Xun, Xiao Hong, Yu Dafu and
      Zhu Ziqing (public domain), local governments' work reports (outside copyright), audreyt/transcript
      (CC0) and HowToCook (Unlicense)."
    - "zh-raw: 3.5 million characters from those sources, model-labelled by zh."
    - "zh-written, zh-chat and zh-scenes: subtitles, fiction, chats, posts and news, model-written and
      model-labelled."
  limits:
    - Its training and test labels are model-made, so the scores show agreement with those labels.
      They cannot be compared with scores on OntoNotes.
    - At about the precision of zh it restores fewer zeros. Every limit on the card of zh holds here too.
