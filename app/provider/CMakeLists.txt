nodgate_program(nodgate-provider nodgate::hosted nodgate::kube nodgate::provider nodgate::ssh)
