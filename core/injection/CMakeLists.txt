nodgate_library(injection PUBLIC nodgate::model PRIVATE nodgate::scan)
nodgate_patterns(nodgate_injection injection)
nodgate_patterns(nodgate_injection injection_anchors)
