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
  train: [zh-coref:train, zh-wide:train, zh-written:train, zh-chat:train, zh-scenes:train]
  validation: [zh-coref:validation, zh-wide:validation, zh-written:validation, zh-chat:validation]
  pack_tokens: 1000

augmentation:
  drop_speakers: 0.5
  drop_genre: 1.0

head_learning_rate: 3.0e-4
training:
  learning_rate: 7.0e-4
  num_train_epochs: 3
  eval_strategy: "no"
  warmup_steps: 60
  weight_decay: 0.05
  adam_beta2: 0.98
  bf16: true  # on a CPU without bf16 instructions, turn it off
  seed: 1
