nodgate_program(nodgate-api
    nodgate::apitoken nodgate::localserver nodgate::operations nodgate::policy nodgate::rpc nodgate::terminal
    nodgate::yaml)
nodgate_embed(nodgate-api api api/*.json)
