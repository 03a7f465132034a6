"""Train the joint model from a bare Hub encoder, with the stock `Trainer`.

python examples/from_encoder.py google-bert/bert-base-chinese train.jsonl validation.jsonl my-model
"""

import sys

from transformers import Trainer, TrainingArguments

import zp_coref
from zp_coref.training import ComputeMetrics, make_collator, make_dataset, new_model

encoder, train_file, validation_file, output = sys.argv[1:]
train = list(zp_coref.read_documents(train_file))
validation = list(zp_coref.read_documents(validation_file))
# With low-rank updates, the encoder and the new head can share one learning rate.
model = new_model(encoder, train, low_rank=16, language="zh")

trainer = Trainer(
    model,
    TrainingArguments(
        output, learning_rate=5e-4, per_device_train_batch_size=1, save_strategy="no"
    ),
    data_collator=make_collator(model),
    train_dataset=make_dataset(model, train, max_segments=2),
    eval_dataset=make_dataset(model, validation),
    compute_metrics=ComputeMetrics(model, validation),
)
trainer.train()
print("Validation F1:", trainer.evaluate()["eval_overall_f1"])
model.merge_low_rank()
model.save_pretrained(output)
