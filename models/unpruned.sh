#!/usr/bin/env bash
# Train a shipped model with the default sizes, to see what the package's budget costs:
# models/unpruned.sh DATA PAIR FOLDER [OPTIONS OF tsugiki train]
set -euo pipefail
settings=(target_factors=surface,class,pair lm_min_counts=1 text_lm_min_counts=1,2 tag_lm_order=7)
settings+=(tag_lm_min_counts=1,1,2 rare_rule_size=6 table_limit=20 max_rules=5000000 cost_step=0.1)
settings+=(network=false compression=deflate)
"$(dirname "$0")/train.sh" "$1" "$2" --out "$3/$2" "${settings[@]/#/--set=}" "${@:4}"
