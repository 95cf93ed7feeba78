- id: occheck
  name: Check derivations
  description: Prove or refute each step of a derivation in online convex optimization
  entry: occheck check --quiet --allow-empty
  language: python
  files: \.(tex|md|qmd|ipynb)$
  require_serial: true  # occheck uses every core itself
