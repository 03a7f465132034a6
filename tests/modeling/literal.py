"""Equations 1 to 13 of Chen et al. (2021), one unit and one pair at a time.

It borrows the fast model's weights and none of its logic. A unit is (position, width, slot).
"""

import math

import torch

from zp_coref.modeling.batching import IGNORE
from zp_coref.modeling.processing_joint import Feature


def ffnn(scorer, vector):
    return scorer.output(torch.relu(scorer.hidden(vector)))[0]


def weighted(scores, vectors):
    return torch.stack(scores).softmax(0) @ torch.stack(vectors)


def gap_masked_layer(layer, rows, n_tokens):
    """Eq. 7 over all rows, with the gaps' columns at minus infinity, as a Transformer layer."""
    heads = []
    projections = (
        linear(rows).chunk(layer.n_heads, 1) for linear in (layer.query, layer.key, layer.value)
    )
    for q, k, v in zip(*projections, strict=True):
        w = q @ k.T / math.sqrt(k.shape[1])
        heads.append(w.masked_fill(torch.arange(len(rows)) >= n_tokens, -math.inf).softmax(1) @ v)
    rows = layer.attention_norm(rows + layer.output(torch.cat(heads, 1)))
    return layer.output_norm(rows + layer.feed_forward(rows))


def embed(model, example):
    tokens, gaps = [], []
    for segment in example.segments:
        basic = model.encoder(torch.tensor([segment])).last_hidden_state[0]
        between = [
            model.gap_encoder.gap(torch.cat([basic[i - 1], basic[i]])) for i in range(1, len(basic))
        ]  # Eq. 6
        rows = torch.cat([model.gap_encoder.reduce(basic), torch.stack(between)])
        for layer in model.gap_encoder.layers:
            rows = gap_masked_layer(layer, rows, len(basic))
        tokens += rows[1 : len(basic)]
        gaps += rows[len(basic) :]
    return tokens, gaps


def all_units(features, config):
    for start, first in enumerate(features):
        if first[Feature.IS_GAP] and config.task != "mentions":
            yield from ((start, 0, slot) for slot in range(config.slots_per_gap))
        for width, last in enumerate(features[start : start + config.max_span_width], 1):
            together = all(first[f] == last[f] for f in (Feature.SEGMENT, Feature.LINE))
            if together and first[Feature.CAN_START] and last[Feature.CAN_END]:
                yield (start, width, 0)


def represent(scorer, unit, tokens, gaps):
    start, width, slot = unit
    if width == 0:  # Eq. 5
        gap = gaps[start] + (scorer.slots.weight[slot] if scorer.slots else 0)
        return torch.cat([gap, gap, gap, scorer.widths.weight[0]])
    inside = tokens[start : start + width]
    attended = weighted([scorer.token_attention(token)[0] for token in inside], inside)
    return torch.cat([inside[0], inside[-1], attended, scorer.widths.weight[width]])  # Eq. 4


def holds(span, gap):
    return gap[1] == 0 and span[0] < gap[0] < span[0] + span[1]


def crosses(a, b):
    return a[0] < b[0] < a[0] + a[1] < b[0] + b[1]


def unit_scores(model, h):
    config, scorer = model.config, model.unit_scorer
    relevant = {u: [v for v in h if holds(u, v) or holds(v, u)] for u in h}  # Eq. 8
    scores = {}
    for u in h:
        vector = h[u]
        if config.representation_interaction:  # Eq. 9
            others = [h[v] for v in relevant[u]]
            alphas = [ffnn(scorer.relevance, other) for other in others]
            vector = torch.cat(
                [vector, weighted(alphas, others) if others else scorer.no_relevant_unit.weight[0]]
            )
        scores[u] = ffnn(scorer.span_scorer if u[1] else scorer.gap_scorer, vector)  # Eq. 3
    final = dict(scores)
    for u in h:
        if config.score_interaction and relevant[u]:  # Eq. 10
            total = getattr(torch, config.score_interaction)(
                torch.stack([scores[v] for v in relevant[u]])
            )
            final[u] = scores[u] - (total.clamp(min=0) if config.clamp_interaction else total)
    return final


def prune(scores, limit):
    kept = []
    for u in sorted(scores, key=lambda u: -scores[u].item()):
        clashes = any(test(u, v) or test(v, u) for v in kept for test in (holds, crosses))
        if len(kept) < limit and not clashes:
            kept.append(u)
    return sorted(kept)


def bucket(distance):
    """0 1 2 3 4 5-7 8-15 16-31 32-63 64+"""
    return distance if distance < 5 else min(int(math.log2(distance)) + 3, 9)


def link_scores(model, kept, h, s_u, features):
    """For each kept unit, its antecedents' scores by their rank; None is the dummy."""
    config, scorer = model.config, model.antecedent_scorer
    g = [scorer.project(h[u]) for u in kept]

    def psi(i, j):
        a, b = (features[kept[n][0]] for n in (i, j))
        speakers = a[Feature.SPEAKER], b[Feature.SPEAKER]
        speaker = 0 if 0 in speakers else 1 if speakers[0] == speakers[1] else 2
        values = {"distance": bucket(i - j), "speaker": speaker, "genre": a[Feature.GENRE]}
        return torch.cat(
            [scorer.features[name].weight[values[name]] for name in config.pair_features]
        )

    coarse = []
    for i, u in enumerate(kept):
        row = {
            j: s_u[u] + s_u[kept[j]]  # Eq. 2
            + scorer.coarse(g[i]) @ g[j] / math.sqrt(len(g[j]))
            + scorer.coarse_distance.weight[bucket(i - j), 0]
            for j in range(max(i - (config.antecedent_window or i), 0), i)
        }  # fmt: skip
        coarse.append(
            dict(sorted(row.items(), key=lambda item: -item[1].item())[: config.max_antecedents])
        )
    for level in range(config.depth):
        links = [
            {None: g[i].new_zeros(())}
            | {
                j: s + ffnn(scorer.fine, torch.cat([g[i], g[j], g[i] * g[j], psi(i, j)]))
                for j, s in row.items()
            }
            for i, row in enumerate(coarse)
        ]
        if level + 1 < config.depth:  # Lee et al. (2018)
            expected = [
                weighted(list(row.values()), [g[i if j is None else j] for j in row])
                for i, row in enumerate(links)
            ]
            gates = [
                scorer.gate(torch.cat(pair)).sigmoid() for pair in zip(g, expected, strict=True)
            ]
            g = [f * a + (1 - f) * own for f, a, own in zip(gates, expected, g, strict=True)]
    return links


def run(model, example):
    """The kept units, their scores, their link scores and the loss."""
    config, features = model.config, example.features.tolist()
    tokens, gaps = embed(model, example)
    h = {u: represent(model.unit_scorer, u, tokens, gaps) for u in all_units(features, config)}
    s_u = unit_scores(model, h)
    n_tokens = sum(len(segment) - 2 for segment in example.segments)
    kept = prune(s_u, max(int(config.top_unit_ratio * n_tokens), config.min_units))
    links = link_scores(model, kept, h, s_u, features)

    gold = {tuple(row[:3]): row[3] for row in example.labels.tolist()}
    detection = -sum(
        torch.log(s.sigmoid() if u in gold else 1 - s.sigmoid()) for u, s in s_u.items()
    )  # Eq. 12
    clustering = 0
    for u, row in zip(kept, links, strict=True):
        if config.task == "zeros" and u[1]:
            continue
        p = dict(zip(row, torch.stack(list(row.values())).softmax(0), strict=True))  # Eq. 1
        right = [
            j for j in row if j is not None and IGNORE != gold.get(u, IGNORE) == gold.get(kept[j])
        ]
        clustering = clustering - torch.log(sum(p[j] for j in right or [None]))  # Eq. 13
    return kept, s_u, links, config.detection_weight * detection + clustering  # Eq. 11
