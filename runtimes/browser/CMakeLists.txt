nodgate_library(browser PUBLIC nodgate::model nodgate::sandbox PRIVATE nodgate::confine nodgate::layout)
