//! The forward pass as its formulas read: in double precision, with no quantised activations and no caching.

use crate::model::Weights;

type Row = Vec<f64>;

/// What the model computes at one position of a given translation.
pub struct Step {
    /// One for each token of the vocabulary.
    pub log_probabilities: Row,
    /// One for each source token.
    pub alignment: Row,
}

/// The step that predicts each token of `target`.
pub fn score(weights: &Weights, source: &[u32], target: &[u32]) -> Vec<Step> {
    let (source_table, target_table) = if weights.shape.split_embeddings {
        ("encoder_Wemb", "decoder_Wemb")
    } else {
        ("Wemb", "Wemb")
    };
    let mut encoded = embed(weights, source_table, source.iter().copied().map(Some));
    for layer in 1..=weights.shape.encoder_depth {
        encoded = attention(
            weights,
            &format!("encoder_l{layer}_self"),
            &encoded,
            &encoded,
        )
        .0;
        encoded = feed_forward(weights, &format!("encoder_l{layer}_ffn"), &encoded);
    }

    let previous = [None]
        .into_iter()
        .chain(target.iter().copied().map(Some))
        .take(target.len());
    let (mut rows, mut alignments) = (embed(weights, target_table, previous), Vec::new());
    for layer in 1..=weights.shape.decoder_depth {
        let attend = |last: usize| {
            attention(
                weights,
                &format!("decoder_l{layer}_self"),
                &rows[last..=last],
                &rows[..=last],
            )
            .0
        };
        rows = match weights.shape.recurrent {
            true => ssru(weights, &format!("decoder_l{layer}_rnn"), &rows),
            false => (0..rows.len()).flat_map(attend).collect(),
        };
        (rows, alignments) = attention(
            weights,
            &format!("decoder_l{layer}_context"),
            &rows,
            &encoded,
        );
        rows = feed_forward(weights, &format!("decoder_l{layer}_ffn"), &rows);
    }

    let (table, bias) = (
        values(weights, target_table),
        values(weights, "decoder_ff_logit_out_b"),
    );
    let step = |(row, alignment): (Row, Row)| {
        let logits = table
            .chunks(row.len())
            .zip(&bias)
            .map(|(token, bias)| dot(&row, token) + bias);
        Step {
            log_probabilities: softmax(logits).into_iter().map(f64::ln).collect(),
            alignment,
        }
    };
    rows.into_iter().zip(alignments).map(step).collect()
}

fn values(weights: &Weights, name: &str) -> Row {
    weights.tensors[name]
        .values
        .iter()
        .copied()
        .map(f64::from)
        .collect()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter()
        .zip(right)
        .map(|(left, right)| left * right)
        .sum()
}

fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

fn softmax(scores: impl Iterator<Item = f64>) -> Row {
    let weights: Row = scores.map(f64::exp).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

fn embed(weights: &Weights, table: &str, tokens: impl Iterator<Item = Option<u32>>) -> Vec<Row> {
    let (table, width) = (values(weights, table), weights.shape.width);
    let value = |position: usize, token: Option<u32>, column: usize| {
        let angle = position as f64
            * 10_000_f64.powf(-((column % (width / 2)) as f64) / (width / 2 - 1) as f64);
        let embedding = token.map_or(0.0, |token| table[token as usize * width + column]);
        (width as f64).sqrt() * embedding
            + if column < width / 2 {
                angle.sin()
            } else {
                angle.cos()
            }
    };
    tokens
        .enumerate()
        .map(|(position, token)| {
            (0..width)
                .map(|column| value(position, token, column))
                .collect()
        })
        .collect()
}

fn linear(weights: &Weights, block: &str, suffix: &str, rows: &[Row]) -> Vec<Row> {
    let matrix = &weights.tensors[&format!("{block}_W{suffix}")];
    let (bias, outputs) = (
        weights.tensors.get(&format!("{block}_b{suffix}")),
        matrix.shape[1],
    );
    let output = |row: &Row, column: usize| {
        let sum: f64 = row
            .iter()
            .enumerate()
            .map(|(at, x)| x * f64::from(matrix.values[at * outputs + column]))
            .sum();
        sum + bias.map_or(0.0, |bias| f64::from(bias.values[column]))
    };
    rows.iter()
        .map(|row| (0..outputs).map(|column| output(row, column)).collect())
        .collect()
}

fn add_and_normalize(weights: &Weights, prefix: &str, rows: &[Row], updates: &[Row]) -> Vec<Row> {
    let [scale, bias] =
        ["scale", "bias"].map(|part| values(weights, &format!("{prefix}_ln_{part}")));
    let normalize = |(row, update): (&Row, &Row)| {
        let sums: Row = row
            .iter()
            .zip(update)
            .map(|(x, update)| x + update)
            .collect();
        let mean = sums.iter().sum::<f64>() / sums.len() as f64;
        let variance = sums.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / sums.len() as f64;
        (0..sums.len())
            .map(|at| scale[at] * (sums[at] - mean) / (variance + 1e-6).sqrt() + bias[at])
            .collect()
    };
    rows.iter().zip(updates).map(normalize).collect()
}

/// The block's output, and the attention of its first head.
fn attention(weights: &Weights, block: &str, rows: &[Row], memory: &[Row]) -> (Vec<Row>, Vec<Row>) {
    let [queries, keys, values] =
        [("q", rows), ("k", memory), ("v", memory)].map(|(s, x)| linear(weights, block, s, x));
    let size = weights.shape.width / weights.shape.heads;
    let (mut mixed, mut first_head) = (vec![Row::new(); rows.len()], Vec::new());
    for (query, mixed) in queries.iter().zip(&mut mixed) {
        for head in (0..weights.shape.heads).map(|head| head * size..(head + 1) * size) {
            let score =
                |key: &Row| dot(&query[head.clone()], &key[head.clone()]) / (size as f64).sqrt();
            let shares = softmax(keys.iter().map(score));
            mixed.extend(head.clone().map(|at| {
                shares
                    .iter()
                    .zip(&values)
                    .map(|(share, v)| share * v[at])
                    .sum::<f64>()
            }));
            if head.start == 0 {
                first_head.push(shares);
            }
        }
    }
    (
        add_and_normalize(
            weights,
            &format!("{block}_Wo"),
            rows,
            &linear(weights, block, "o", &mixed),
        ),
        first_head,
    )
}

fn feed_forward(weights: &Weights, block: &str, rows: &[Row]) -> Vec<Row> {
    let mut hidden = linear(weights, block, "1", rows);
    for z in hidden.iter_mut().flatten() {
        *z = match weights.shape.activation {
            "relu" => z.max(0.0),
            "swish" => *z * sigmoid(*z),
            _ => *z * sigmoid(1.702 * *z),
        };
    }
    add_and_normalize(
        weights,
        &format!("{block}_ffn"),
        rows,
        &linear(weights, block, "2", &hidden),
    )
}

fn ssru(weights: &Weights, block: &str, rows: &[Row]) -> Vec<Row> {
    let mut cell = vec![0.0; weights.shape.width];
    let mut outputs = Vec::new();
    for (value, forget) in linear(weights, block, "", rows)
        .iter()
        .zip(linear(weights, block, "f", rows))
    {
        for at in 0..cell.len() {
            cell[at] = sigmoid(forget[at]) * cell[at] + (1.0 - sigmoid(forget[at])) * value[at];
        }
        outputs.push(cell.iter().map(|value| value.max(0.0)).collect());
    }
    add_and_normalize(weights, &format!("{block}_ffn"), rows, &outputs)
}
