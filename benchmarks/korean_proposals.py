"""How well `corpus candidates` proposes labels, against the translated, model-labelled rows."""

import zp_coref
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.datasets_scripts.ko_corpus import with_proposals


def main() -> None:
    for split in ("train", "validation", "test"):
        gold = [
            document
            for document in zp_coref.read_documents(data_folder() / f"ko-pronouns/{split}.jsonl")
            if document.extra["translation"] and document.extra["labelled_by"] == "model"
        ]
        proposed = list(with_proposals(gold))
        scores = zp_coref.score(gold, proposed)
        hits = sum(bool(g.zeros and p.zeros) for g, p in zip(gold, proposed, strict=True))
        rows = {"candidate": [hits / sum(bool(d.zeros) for d in side) for side in (proposed, gold)]}
        for name, key in (("class", "zp_type"), ("place and person", "zp_person")):
            rows[name] = [scores[f"{key}_precision"], scores[f"{key}_recall"]]
        shown = "; ".join(
            f"{name} P {100 * p:.1f} R {100 * r:.1f}" for name, (p, r) in rows.items()
        )
        print(f"{split} ({len(gold)} rows): {shown}")


if __name__ == "__main__":
    main()
