nodgate_program(nodgate-helper nodgate::confine nodgate::process nodgate::rpc)
# Static, so that it needs nothing from the file system that it is started in.
target_link_options(nodgate-helper PRIVATE -static-pie -Wl,--gc-sections)
