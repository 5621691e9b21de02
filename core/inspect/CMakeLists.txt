set(NODGATE_SEED_WORDS /usr/lib/python3/dist-packages/mnemonic/wordlist/english.txt
    CACHE FILEPATH "The English word list of BIP-39")
if(EXISTS ${NODGATE_SEED_WORDS})
    file(SHA256 ${NODGATE_SEED_WORDS} digest)
endif()
if(NOT digest STREQUAL "2f5eed53a4727b4bf8880d8f3f199efc90e58503646d9ff8eff3a2ed3b24dbda")
    message(FATAL_ERROR "${NODGATE_SEED_WORDS} is not the English word list of BIP-39. "
        "Run installers/packages.sh build, or set NODGATE_SEED_WORDS to a copy of the list.")
endif()
file(STRINGS ${NODGATE_SEED_WORDS} words)
list(JOIN words " " words)
file(CONFIGURE OUTPUT seed_words.inc CONTENT "\"${words}\"\n")

nodgate_library(inspect PUBLIC nodgate::model PRIVATE nodgate::scan)
target_include_directories(nodgate_inspect PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
nodgate_patterns(nodgate_inspect secrets)
nodgate_patterns(nodgate_inspect accounts)
target_compile_options(nodgate_inspect PRIVATE ${NODGATE_SCANNER_OPTIONS})
