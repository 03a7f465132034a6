# The bundled Chinese model: zp-coref train zh -o runs/zh
encoder:
  name: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  layers: 10
  fold_traditional: true
  config:
    attention_probs_dropout_prob: 0.0  # any other value rules out the fast attention on a CPU
    hidden_dropout_prob: 0.0

model:
  language: zh
  script: \p{Han}
  frozen_layers: 5
  low_rank: 24
  detection_weight: 0.7
  pronoun_weight: 1.0
  mention_pronouns: true

data:
  train:
    - zh-coref:train
    - zh-wide:train
    - zh-written:train
    - zh-chat:train
    - zh-scenes:train
    - zh-scenes:train  # twice, since it is small
  validation:
    - zh-coref:validation
    - zh-wide:validation
    - zh-written:validation
    - zh-chat:validation
  repeat_genres: {subtitles: 2, fiction: 2, forum: 2, meeting: 2, instructions: 2}
  pack_tokens: 400

augmentation:
  drop_speakers: 0.5
  drop_genre: 1.0
  drop_punctuation: 0.1
  short_segments: 0.1
  drop_pronouns: 0.3
  # Before these words a pronoun is a subject, not a possessor as in 我妈.
  subject_context: "[是也都就还又才在不没很想要会能有曾已于说去来把被只正觉知喜看听记对从将给可]"
  join_documents: 0.15
  wrap_lines: 0.06
  swap_names: 0.4
  # A surname and a given name, and not a title as in 王老师.
  name_pattern: '[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏韦傅邹孟秦邱江尹薛段雷侯陶贺顾郝龚邵钱严戴莫孔汤温]\p{Han}{1,2}(?<![师总哥姐叔姨爷奶妈爸婶嫂伯生士长任理授队工帅军帝后王子人太氏某母父家女妃])'

head_learning_rate: 5.0e-4
training:
  learning_rate: 5.0e-4
  num_train_epochs: 5
  gradient_accumulation_steps: 2
  warmup_steps: 30
  weight_decay: 0.05
  adam_beta2: 0.99
  bf16: true  # on a CPU without bf16 instructions, turn it off
  seed: 2

prediction:
  decoding: to_entity
  agreement_weight: 1.0
  link_threshold: 0.7
  zero_threshold: 0.3

target_precision: 0.85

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
    - "zh-wide: 812 model-labelled documents, from some of those sources and from Xiao Hong, Yu Dafu and
      Zhu Ziqing (public domain), local governments' work reports (outside copyright), audreyt/transcript
      (CC0), UD Chinese-HK's subtitles (CC BY-SA 4.0) and HowToCook (Unlicense)."
    - "zh-written, zh-chat and zh-scenes: subtitles, fiction, chats, posts and news, model-written and
      model-labelled."
  limits:
    - Its training and test labels are model-made, so the scores show agreement with those labels.
      They cannot be compared with scores on OntoNotes.
    - It marks every clause without a subject, which is more than a translator would fill in.
    - Without speakers it often cannot tell 我 from 你, so in subtitles, meetings and posts it leaves
      most zeros unrestored by default.
    - It misses many dropped objects and possessors.
    - It restores subjects, objects and possessors. A left-out verb phrase, topic or head noun stays out.
    - It learned from documents of under 500 characters. An entity that returns much later joins its
      chain only when it is called by the same words.
    - One gap holds one zero, and a mention has at most 20 tokens.
