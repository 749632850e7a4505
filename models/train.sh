#!/usr/bin/env bash
# Train a shipped translation model: models/train.sh DATA PAIR [OPTIONS OF tsugiki train]
# DATA holds en-ja/ and zh-ja/ (docs/models.md says where they come from). The dictionaries are Debian's
# packages edict and enamdict.
set -euo pipefail
data=$1 pair=$2
shift 2
out=$(dirname "$0")/$pair
dictionaries=${EDICT_DIR:-/usr/share/edict}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# JEC's sentences lack their final stops, and some have slots in place of words. Every eighth is for tuning.
awk -v scratch="$scratch" '!/X/ { print $0 "。" > (scratch (NR % 8 ? "/jec.tsv" : "/jec.dev.tsv")) }' \
  "$data/${pair/ja-en/en-ja}/jec.train.tsv"

if [ "$pair" = zh-ja ]; then
  { cat "$data"/zh-ja/tatoeba.dev.tsv "$scratch/jec.dev.tsv"; head -n 250 "$data"/zh-ja/docs.dev.tsv; } >"$scratch/dev.tsv"
  # Japanese sentences recur between the two folders, so those that are scored on stay out of the LM.
  cut -f 2 "$data"/*/*.{dev,test}.tsv >"$scratch/scored.txt"
  xz -dcf "$data"/en-ja/{tatoeba,kftt}.train.tsv.xz "$data"/en-ja/talpco.train.tsv | cut -f 2 |
    grep -vxFf "$scratch/scored.txt" >"$scratch/lm.txt"
  inputs=("$data"/zh-ja/tatoeba.train.tsv.xz "$scratch/jec.tsv" "$data"/zh-ja/docs.train.tsv.xz)
  inputs+=(--lm-text "$scratch/lm.txt")
else
  { cat "$data"/en-ja/tatoeba.dev.tsv "$scratch/jec.dev.tsv"; head -n 300 "$data"/en-ja/kftt.tune.tsv; } >"$scratch/dev.tsv"
  inputs=("$data"/en-ja/{tatoeba.train.tsv.xz,talpco.train.tsv} "$scratch/jec.tsv" "$data"/en-ja/kftt.train.tsv.xz)
  inputs+=(--dictionary "$dictionaries/edict")
  [ "$pair" = en-ja ] || inputs+=(--dictionary "$dictionaries/enamdict")
fi

tsugiki train "${inputs[@]}" --dev "$scratch/dev.tsv" -s "${pair%-*}" -t "${pair#*-}" \
  --out "$out" --recipe "$out/recipe.toml" "$@"
