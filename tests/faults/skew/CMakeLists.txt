add_library(nodgate_skew MODULE)
nodgate_configure(nodgate_skew)
# It is loaded before a sanitizer's runtime.
target_compile_options(nodgate_skew PRIVATE -fno-sanitize=all)
