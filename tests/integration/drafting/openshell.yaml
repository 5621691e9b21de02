version: 1
filesystem_policy:
  include_workdir: true
  read_only: [/usr, /etc, /proc, /dev/urandom, /var/log, /no/such/folder]
  read_write: [/sandbox, /tmp, /dev/null]
landlock: {compatibility: hard_requirement}
process: {run_as_user: sandbox}
network_middlewares:
  censor:
    middleware: example/censor
    endpoints: {include: ["*.filtered.test"], exclude: [exempt.filtered.test]}
network_policies:
  hosts:
    binaries: [{path: /usr/bin/curl}, {path: "/opt/*/bin/tool"}, {path: bare}]
    endpoints:
      - {host: Plain.test, port: 443}
      - {host: ports.test, port: 1, ports: [8080, 6443]}
      - {host: "**.deep.test", port: 443}
      - {host: "*.label.test", port: 443}
      - {host: "*-api.part.test", port: 443}
      - {host: pinned.test, port: 443, allowed_ips: [10.0.0.0/8]}
      - {port: 8443, allowed_ips: [10.0.0.0/8]}
      - {host: 10.1.2.3, port: 443, allowed_ips: [10.0.0.0/8]}
      - {host: 192.168.1.1, port: 443, allowed_ips: [10.0.0.0/8]}
      - {host: 127.0.0.1, port: 443}
      - {host: localhost, port: 443}
      - {host: a.filtered.test, port: 443}
      - {host: exempt.filtered.test, port: 443}
      - {host: both.test, port: 443}
      - {host: both.test, port: 443, protocol: rest, access: read-only}
  nobody:
    endpoints: [{host: nobody.test, port: 443}]
  rest:
    binaries: [{path: /usr/bin/curl}]
    endpoints:
      - host: rules.test
        port: 443
        protocol: rest
        enforcement: enforce
        rules:
          - allow: {method: GET, path: "/docs/**"}
          - allow: {method: POST, path: "/teams/*/notes"}
          - allow: {method: put, path: "/v[1-2]/item"}
          - allow: {method: PUT, path: "/x?/item"}
          - allow: {method: GET, path: /find, query: {tag: {any: ["v1.*", stable]}}}
      - host: limited.test
        port: 443
        protocol: rest
        enforcement: enforce
        access: read-write
        deny_rules:
          - {method: POST, path: "/repos/*/reviews"}
          - {method: GET, path: "/key?"}
      - {host: scoped.test, port: 443, path: "/api/**", protocol: rest, access: full}
      - {host: unwritable.test, port: 443, protocol: rest, access: full, deny_rules: [{method: "*", path: "/a;b"}]}
      - {host: one.wide.test, port: 443, protocol: rest, access: full}
      - {host: "*.wide.test", port: 443, protocol: rest, access: full, deny_rules: [{method: DELETE, path: "**"}]}
  others:
    binaries: [{path: /usr/bin/curl}]
    endpoints:
      - {host: mixed.test, port: 443, protocol: rest, access: full}
      - {host: mixed.test, port: 443, path: /graphql, protocol: graphql, access: read-only}
      - host: graph.test
        port: 443
        protocol: graphql
        rules: [{allow: {operation_type: mutation, fields: ["add*"]}}]
        deny_rules: [{operation_type: "*", fields: [addAdmin]}]
      - {host: talk.test, port: 443, protocol: websocket, access: read-write}
      - {host: listen.test, port: 443, protocol: websocket, access: read-only}
      - {host: db.test, port: 5432, protocol: sql, rules: [{allow: {command: SELECT}}]}
      - {host: mcp.test, port: 443, protocol: mcp, rules: [{allow: {method: tools/call, tool: "read_*"}}]}
