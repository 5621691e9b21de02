nodgate_program(nodgate-reach)
# It is copied into any image.
nodgate_link_statically(nodgate-reach -s)
