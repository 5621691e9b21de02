version: 1
keep:
  runs: 36500d
  workflows: 5000w
  caches: off
quota:
  total: 20GiB
  run: 500MB
