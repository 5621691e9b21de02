nodgate_program(nodgate
    nodgate::bundle
    nodgate::model
    nodgate::policy
    nodgate::rpc
    nodgate::terminal
)
