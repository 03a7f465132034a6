# The bundled Chinese model: zp-coref train zh -o runs/zh
encoder:
  name: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  layers: 10
  fold_traditional: true
  config:
    attention_probs_dropout_prob: 0.0  # any other value rules out the fast attention on a CPU

model:
  language: zh
  script: \p{Han}
  frozen_layers: 5
  low_rank: 24

data:
  train:
    - $ZP_COREF_DATA/zh-coref/train.jsonl
    - $ZP_COREF_DATA/zh-chat/train.jsonl
  validation:
    - $ZP_COREF_DATA/zh-coref/validation.jsonl
  calibration:
    - $ZP_COREF_DATA/zh-coref/validation.jsonl
    - $ZP_COREF_DATA/zh-chat/validation.jsonl
  pack_tokens: 400

augmentation:
  drop_speakers: 0.4
  drop_genre: 0.7
  drop_punctuation: 0.12
  short_segments: 0.15
  drop_pronouns: 0.25
  # Before these words a pronoun is a subject, not a possessor as in 我妈.
  subject_context: "[是也都就还又才在不没很想要会能有曾已于说去来把被只正觉知喜看听记对从将给可]"

head_learning_rate: 8.0e-4
training:
  learning_rate: 5.0e-4
  num_train_epochs: 10
  warmup_steps: 0.04
  weight_decay: 0.05
  adam_beta2: 0.99
  seed: 1

card:
  title: zp-coref zh
  summary: >-
    Finds the pronouns that Chinese text leaves out, links them and overt mentions into chains, and
    writes them back. It is the joint model of Chen et al. (2021) over the lowest 10 layers of
    google-bert/bert-base-chinese (Apache-2.0).
  license: cc-by-sa-4.0
  data:
    - "zh-coref: 573 model-labelled documents. Their text is from CMRC 2018 and NTREX (CC BY-SA 4.0),
      DRCD (CC BY-SA 3.0), GCDT's Wikinews texts (Apache-2.0 and CC BY), KdConv and CrossWOZ
      (Apache-2.0), the CC BY stories of global-asp/sbc-source, and Lu Xun (public domain)."
    - "zh-chat: 1,350 short chats, model-written and model-labelled."
  limits:
    - Its training and test labels are model-made, so the scores show agreement with those labels.
      They cannot be compared with scores on OntoNotes.
    - It marks every clause without a subject, which is more than a translator would fill in. It finds
      about half of the zeros that people marked in mZPRT, and gives half of those their pronoun.
    - It misses many dropped objects and possessors, and in chat it confuses 我 and 你.
    - In official prose it misses the unnamed 我们, or takes it for a third person.
    - It restores subjects, objects and possessors. A left-out verb phrase, topic or head noun stays out.
    - Where nothing in the text tells 他 from 她, it guesses.
    - It learned from documents of under 500 characters. An entity that returns much later joins its
      chain only when it is called by the same words.
    - Unrelated passages in one text may be linked to each other. Send them separately.
    - One gap holds one zero, and a mention has at most 20 tokens.
