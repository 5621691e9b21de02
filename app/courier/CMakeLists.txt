nodgate_program(nodgate-courier nodgate::confine nodgate::rpc nodgate::tls nodgate::webclient nodgate::webhooks)
# It needs of the system what the gate does.
target_sources(nodgate-courier PRIVATE ../gate/access.cpp)
