nodgate_library(bench_support PUBLIC nodgate::process)
