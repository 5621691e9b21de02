nodgate_program(nodgate-courier nodgate::dialing nodgate::rpc nodgate::webclient nodgate::webhooks)
