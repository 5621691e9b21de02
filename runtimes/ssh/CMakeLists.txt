nodgate_library(ssh PUBLIC nodgate::provider)
nodgate_embed(nodgate_ssh sshScripts ssh/*.sh)
