# A gpupick site profile. All but `version` is optional.
version: 1
cluster: "demo"

# The cluster does not show these cards. Fill each in, like `A100 80GB`, and remove its #.
cards:
  # - {nodes: "arm[01-02]", card: "GH200 ?GB"}

# Rules of your submit filter, which no client can read:
# forbid: [untyped-gpu]
# partitions:
#   - {name: "gpu", cpus_per_gpu: 16, memory_gb_per_gpu: 120}
# modules: [cuda]
