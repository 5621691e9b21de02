nodgate_program(nodgate
    nodgate::model
    nodgate::rpc
)
