"""Fine-tune a model of either family on your own records, with the stock `Trainer`.

python examples/fine_tune.py zh train.jsonl validation.jsonl my-model
"""

import sys

from transformers import Trainer, TrainingArguments

import zp_coref
from zp_coref.training import ComputeMetrics, make_collator, make_dataset

name, train_file, validation_file, output = sys.argv[1:]
model = zp_coref.load(name).model
train = list(zp_coref.read_documents(train_file))
validation = list(zp_coref.read_documents(validation_file))

trainer = Trainer(
    model,
    TrainingArguments(
        output, learning_rate=2e-5, per_device_train_batch_size=2, save_strategy="no"
    ),
    data_collator=make_collator(model),
    train_dataset=make_dataset(model, train, max_segments=2),
    eval_dataset=make_dataset(model, validation),
    compute_metrics=ComputeMetrics(model, validation),
)
trainer.train()
print("Validation F1:", trainer.evaluate()["eval_overall_f1"])
model.save_pretrained(output)
