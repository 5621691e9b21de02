find_library(PG_QUERY_LIBRARY pg_query REQUIRED)

nodgate_library(operations PUBLIC nodgate::model PRIVATE ${PG_QUERY_LIBRARY})
