nodgate_library(receipts PUBLIC nodgate::model nodgate::store PRIVATE PkgConfig::SODIUM)
# Apart, so that a worker can check signatures and load no SQLite.
set_source_files_properties(keyring.cpp receipt.cpp signers.cpp signing_key.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
