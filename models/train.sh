#!/usr/bin/env bash
# Train a shipped translation model: models/train.sh DATA PAIR [OPTIONS OF tsugiki train]
# DATA holds en-ja/ and zh-ja/ (docs/models.md says where they come from). The dictionaries are Debian's
# packages edict and enamdict.
set -euo pipefail
data=$1 pair=$2
shift 2
out=$(dirname "$0")/$pair
dictionaries=${EDICT_DIR:-/usr/share/edict}

if [ "$pair" = zh-ja ]; then
  scratch=$(mktemp -d)
  trap 'rm -r "$scratch"' EXIT
  { cat "$data"/zh-ja/tatoeba.dev.tsv; head -n 150 "$data"/zh-ja/docs.dev.tsv; } >"$scratch/dev.tsv"
  # Japanese sentences recur between the two folders, so those that are scored on stay out of the LM.
  cut -f 2 "$data"/*/*.{dev,test}.tsv >"$scratch/scored.txt"
  xz -dcf "$data"/en-ja/{tatoeba,kftt}.train.tsv.xz "$data"/en-ja/talpco.train.tsv | cut -f 2 |
    grep -vxFf "$scratch/scored.txt" >"$scratch/lm.txt"
  inputs=("$data"/zh-ja/{tatoeba.train.tsv.xz,jec.train.tsv,docs.train.tsv.xz})
  inputs+=(--dev "$scratch/dev.tsv" --lm-text "$scratch/lm.txt")
else
  inputs=("$data"/en-ja/tatoeba.train.tsv.xz --dev "$data"/en-ja/tatoeba.dev.tsv --dictionary "$dictionaries/edict")
  [ "$pair" = en-ja ] || inputs+=(--dictionary "$dictionaries/enamdict")
fi

tsugiki train "${inputs[@]}" -s "${pair%-*}" -t "${pair#*-}" --out "$out" --recipe "$out/recipe.toml" "$@"
